"""Training and export. Needs a checkout and the `train` extra: `python -m models.training --help`."""

import os

# Before ultralytics is imported, or it installs packages and sends analytics.
os.environ["YOLO_AUTOINSTALL"] = "false"
os.environ["YOLO_OFFLINE"] = "true"
