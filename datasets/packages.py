"""Fetch the openly licensed training material from Debian's packages, with no root and no install."""

from __future__ import annotations

import pickle
import re
import shutil
import subprocess
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from datasets.card_art import CardArt, cut_sheet
from datasets.drawing import Array, resized
from datasets.material import Material, builtin_material, glyph
from engine.cards import RANKS, SUIT_SIGNS
from engine.lettering import GLYPHS

_RANK_FONTS = (
    "roboto-slab", "urw-base35", "cmu", "sil-charis", "dejavu-extra", "dejavu-core", "liberation2",
    "roboto-unhinted", "bebas-neue", "routed-gothic", "dosis", "quicksand",
)  # fmt: skip
_SIGN_FONTS = ("DejaVuSans.ttf", "FreeSerif.ttf", "FreeMono.ttf", "Symbola_hint.ttf", "NotoSansSymbols2-Regular.ttf")
PACKAGES = (
    "gnome-cards-data", "sweethome3d-furniture", "ufoai-textures", "gcompris-qt-data",
    *(f"fonts-{name}" for name in (*_RANK_FONTS, "freefont-ttf", "symbola", "noto-core")),
)  # fmt: skip
_DECKS = ("anglo", "anglo_modern", "anglo_poker", "atlasnye", "dondorf", "gnomangelo", "neoclassical", "tigullio")
_UNSUITABLE_FONT = re.compile(
    r"italic|oblique|thin|light|math|Z003|D05|Symbols|cmun(?!(rm|bx|ss|sx|tt|tb|orm|obx)\.)", re.I
)

# Validation sees only these, and training never does.
_HELD_OUT_DECKS = ("neoclassical", "dondorf")
_HELD_OUT_FONTS = re.compile("Charis|Dosis|URWBookman|P052")
HELD_OUT_LETTERS = tuple("GMPXYЖЛЯЮФΣΩ")

# Letters of no lettering that we know. The reader learns to tell them from ranks, and from each other.
_STRANGE_LETTERS = (*"CEFLNOSUZÆÞЦШИГБЭЪΔΘΞΠΛΨabdefghkmnprstuy&%#?$£€§", "Kn", "Dr", "11", "12", "13", "14")
_OTHER_SCRIPTS = {
    "Devanagari": "कखगघचछजझटडणतथधनपफबभम", "Thai": "กขคฆงจฉชญฐณดตนผภมยลสหอ", "Georgian": "აბგდევზთკლმნპჟრსტფღშ",
    "Armenian": "ԱԲԳԴԵԹԺԽԾԿՁՃՄՆՇՊՋՎՐՖ", "Hebrew": "אבגהחטכלמסעפצקשת", "Ethiopic": "ሀለሐመሠረሰቀበተኀነአከወዘ",
}  # fmt: skip
STRANGE_GLYPHS = (*_STRANGE_LETTERS, *"".join(_OTHER_SCRIPTS.values()))
# Raise it when `Material` changes.
_CACHE_VERSION = 2


class MaterialError(RuntimeError):
    """The material cannot be fetched on this machine."""


def _unpack(folder: Path) -> None:
    if missing := [tool for tool in ("apt-get", "dpkg-deb", "rsvg-convert") if not shutil.which(tool)]:
        raise MaterialError(f"training material needs Debian 12 with librsvg2-bin; missing: {', '.join(missing)}")
    for package in PACKAGES:
        if not (folder / package).is_dir():
            if not any(folder.glob(f"{package}_*.deb")):
                subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
            archive, partial = next(folder.glob(f"{package}_*.deb")), folder / "partial"
            subprocess.run(["dpkg-deb", "-x", archive, partial], check=True)
            partial.rename(folder / package)
            archive.unlink()


def _decode(data: bytes, flags: int = cv2.IMREAD_COLOR) -> Array | None:
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)


def _deck(folder: Path, name: str) -> CardArt:
    source = next((folder / "gnome-cards-data").rglob(f"{name}.svgz"))
    done = subprocess.run(["rsvg-convert", "-w", "5200", "-b", "white", source], check=True, capture_output=True)
    if (sheet := _decode(done.stdout)) is None:
        raise MaterialError(f"rsvg-convert could not draw {source.name}")
    return cut_sheet(sheet)


def _textures(folder: Path, held_out: bool) -> Iterator[Array]:
    for path in sorted([*folder.rglob("*.sh3f"), *folder.rglob("*.pk3")]):
        with zipfile.ZipFile(path) as archive:
            for name in sorted(archive.namelist()):
                colour_map = name.lower().endswith((".jpg", ".jpeg")) and not re.search(r"_(nm|gm|sm|rm)\.", name)
                if colour_map and (zlib.crc32(name.encode()) % 8 == 0) == held_out:
                    picture = _decode(archive.read(name))
                    if picture is not None and min(picture.shape[:2]) >= 200 and picture.std((0, 1)).max() > 4:
                        yield resized(picture, 384, 384)


def _hands(folder: Path) -> Iterator[Array]:
    """The photographs are plain WebP files inside a Qt resource bundle."""
    bundle = next(folder.rglob("leftright.rcc")).read_bytes()
    for match in re.finditer(b"RIFF(....)WEBP", bundle, re.S):
        picture = _decode(bundle[match.start() :][: int.from_bytes(match[1], "little") + 8], cv2.IMREAD_UNCHANGED)
        if picture is not None:
            yield picture


def _drawn(fonts: list[ImageFont.FreeTypeFont], names: Iterable[str]) -> dict[str, list[Array]]:
    """Each name in every font that has it."""
    missing = [glyph(font, "\uffff") for font in fonts]
    drawn = {name: zip([glyph(font, name) for font in fonts], missing, strict=True) for name in names}
    return {
        name: [mask for mask, box in pairs if mask.size and not np.array_equal(mask, box)]
        for name, pairs in drawn.items()
    }


def _glyphs(folder: Path, fonts: list[ImageFont.FreeTypeFont], held_out: bool) -> dict[str, list[Array]]:
    glyphs = _drawn(fonts, (*GLYPHS[len(RANKS) :], *(HELD_OUT_LETTERS if held_out else _STRANGE_LETTERS)))
    for script, letters in () if held_out else _OTHER_SCRIPTS.items():
        paths = sorted((folder / "fonts-noto-core").rglob(f"NotoS*{script}-*.ttf"))
        glyphs |= _drawn([ImageFont.truetype(path, 80) for path in paths], letters)
    return glyphs


def _collect(folder: Path, held_out: bool) -> Material:
    paths = sorted(path for name in _RANK_FONTS for path in (folder / f"fonts-{name}").rglob("*.[ot]tf"))
    paths = [path for path in paths if path.is_file() and not _UNSUITABLE_FONT.search(path.name)]
    fonts = [ImageFont.truetype(path, 80) for path in paths if bool(_HELD_OUT_FONTS.search(path.name)) == held_out]
    sign_fonts = [ImageFont.truetype(next(folder.rglob(name)), 110) for name in _SIGN_FONTS]
    builtin = builtin_material()
    return Material(
        rank_sets=[[glyph(font, rank) for rank in RANKS] for font in fonts],
        sign_sets=[[resized(glyph(font, sign), 80, 80) for sign in SUIT_SIGNS] for font in sign_fonts]
        + builtin.sign_sets,
        letters=[
            glyph(font, letter) for font in fonts[::3] for letter in "ABCEFGHJKLMNOPQRSTUWXZ0123456789aeghkmrs$€%"
        ],
        hands=[*_hands(folder), *builtin.hands],
        glyphs=_glyphs(folder, fonts, held_out),
        decks=[_deck(folder, name) for name in _DECKS if (name in _HELD_OUT_DECKS) == held_out],
        textures=list(_textures(folder, held_out)),
    )


def packaged_material(folder: Path, held_out: bool = False) -> Material:
    """The training material, or the part held out for validation. It is fetched into `folder` once (550 MB)."""
    cached = folder / f"{'held-out' if held_out else 'training'}-{_CACHE_VERSION}.pickle"
    if not cached.exists():
        folder.mkdir(parents=True, exist_ok=True)
        _unpack(folder)
        partial = cached.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(_collect(folder, held_out)))
        partial.replace(cached)
    material: Material = pickle.loads(cached.read_bytes())
    return material
