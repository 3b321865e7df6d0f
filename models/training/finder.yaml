# An ultralytics pose model with one class, the corner index, and two keypoints: its rank and its suit sign.
nc: 1
kpt_shape: [2, 2]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, C2f, [48, True]] # 3: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, C2f, [64, True]] # 5: stride 16
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, C2f, [64, True]] # 7: stride 32, wide enough to tell a card from a white cloth

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [[-1], 1, Pose, [nc, kpt_shape]]
