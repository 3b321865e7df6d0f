import cv2
import numpy as np
import pytest

from vision.sources.jpeg import Jpeg, JpegSplitter


def jpeg(width, *options):
    picture = np.random.default_rng(width).integers(0, 256, (32, width, 3), np.uint8)
    return Jpeg(cv2.imencode(".jpg", picture, options)[1].tobytes(), 32 * width)


@pytest.mark.parametrize("chunk", [1, 7, 1000, 10**6])
def test_pictures_are_found_however_the_bytes_arrive(chunk):
    plain, thumbnail = jpeg(40), jpeg(8).data
    exif = b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail
    whole = [
        plain,
        plain._replace(data=plain.data[:2] + exif + plain.data[2:]),
        jpeg(48, cv2.IMWRITE_JPEG_PROGRESSIVE, 1),
        jpeg(56, cv2.IMWRITE_JPEG_RST_INTERVAL, 1),
    ]
    unfinished = plain.data[:-100]
    stream = b"\r\n--frame\r\n\r\n".join([b"", unfinished, *(picture.data for picture in whole)])
    splitter = JpegSplitter()
    assert [found for at in range(0, len(stream), chunk) for found in splitter.feed(stream[at : at + chunk])] == whole
