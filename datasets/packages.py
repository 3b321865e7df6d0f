"""Fetch the openly licensed training material from Debian's packages, with no root and no install."""

from __future__ import annotations

import pickle
import re
import shutil
import subprocess
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from datasets.card_art import CardArt, cut_sheet
from datasets.drawing import Array, resized
from datasets.material import INVENTED, Material, builtin_material, glyph
from datasets.strange import Shapes, invented
from engine.cards import RANKS, SUIT_SIGNS
from engine.lettering import GLYPHS

_RANK_FONTS = (
    "roboto-slab", "urw-base35", "cmu", "sil-charis", "dejavu-extra", "dejavu-core", "liberation2",
    "roboto-unhinted", "bebas-neue", "routed-gothic", "dosis", "quicksand", "oldstandard", "league-spartan",
    "b612", "go", "crosextra-caladea", "play", "jura", "yanone-kaffeesatz", "stix", "courier-prime", "paratype",
)  # fmt: skip
_SIGN_FONTS = ("DejaVuSans.ttf", "FreeSerif.ttf", "FreeMono.ttf", "Symbola_hint.ttf", "NotoSansSymbols2-Regular.ttf")
PACKAGES = (
    "gnome-cards-data", "sweethome3d-furniture", "ufoai-textures", "gcompris-qt-data",
    *(f"fonts-{name}" for name in (*_RANK_FONTS, "freefont-ttf", "symbola", "noto-core")),
)  # fmt: skip
_DECKS = ("anglo", "anglo_modern", "anglo_poker", "atlasnye", "dondorf", "gnomangelo", "neoclassical", "tigullio")
_UNSUITABLE_FONT = re.compile(
    r"italic|oblique|thin|light|math|STIX(?!General-)|Smallcaps|PT\w+[57]6F|Z003|D05|Symbols"
    r"|cmun(?!(rm|bx|ss|sx|tt|tb|orm|obx)\.)",
    re.I,
)

# Validation sees only these, and training never does.
_HELD_OUT_DECKS = ("neoclassical", "dondorf")
_HELD_OUT_FONTS = re.compile("Charis|Dosis|URWBookman|P052")
HELD_OUT_LETTERS = tuple("GMPXYЖЛЯЮФΣΩЧЫЂЄØßξλ")

# Letters of no lettering that we know. The reader learns to tell them from ranks, and from each other.
_STRANGE_LETTERS = (*"CEFLNOSUZÆÞЦШИГБЭЪΔΘΞΠΛΨabdefghkmnprstuy&%#?$£€§", "Kn", "Dr", "11", "12", "13", "14")
# Blocks of Unicode: those of the ranks' own fonts, and other scripts by the name of their Noto font.
_NEAR_BLOCKS = range(0x41, 0x2AF), range(0x370, 0x4FF)
_OTHER_SCRIPTS = {
    "Devanagari": range(0x905, 0x93A), "Thai": range(0xE01, 0xE2F), "Georgian": range(0x10A0, 0x10F1),
    "Armenian": range(0x531, 0x587), "Hebrew": range(0x5D0, 0x5EB), "Ethiopic": range(0x1200, 0x1350, 4),
    "Cherokee": range(0x13A0, 0x13F5), "Tifinagh": range(0x2D30, 0x2D66), "Runic": range(0x16A0, 0x16EB),
    "Coptic": range(0x2C80, 0x2CE4, 2), "Vai": range(0xA500, 0xA600, 3), "Lisu": range(0xA4D0, 0xA4F8),
    "CanadianAboriginal": range(0x1401, 0x1670, 8),
}  # fmt: skip
_FONTS_A_LETTER, _INVENTIONS = 14, 9000
# Nineteen in twenty ranks are at least `_TWIN` like the same rank in another font.
_TWIN, _BARELY_CHANGED = 0.86, 0.81
# Raise it when `Material` changes.
_CACHE_VERSION = 3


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


def _letters(block: range) -> list[str]:
    """Without accented ones, which would teach that a speck above a rank makes it strange."""
    return [chr(code) for code in block if chr(code).isalpha() and not unicodedata.decomposition(chr(code))]


def _strange(folder: Path, fonts: list[ImageFont.FreeTypeFont]) -> dict[str, list[Array]]:
    """Beyond the usual suspects, whatever has the shape of neither a rank nor a held-out letter."""
    rng, known, listed = np.random.default_rng(0), _drawn(fonts, GLYPHS), _drawn(fonts, _STRANGE_LETTERS)
    taken = Shapes(mask for masks in (known | _drawn(fonts, HELD_OUT_LETTERS)).values() for mask in masks)
    near = [
        letter for block in _NEAR_BLOCKS for letter in _letters(block) if letter not in (*GLYPHS, *HELD_OUT_LETTERS)
    ]
    drawn = {name: masks[:: 1 + len(masks) // _FONTS_A_LETTER] for name, masks in _drawn(fonts, near).items()}
    for script, block in _OTHER_SCRIPTS.items():
        paths = sorted((folder / "fonts-noto-core").rglob(f"NotoS*{script}-*.ttf"))
        drawn |= _drawn([ImageFont.truetype(path, 80) for path in paths], _letters(block))
    # A letter that is a twin in many fonts is nearly one in the rest.
    unlike = {name: [mask for mask in masks if taken.likeness(mask) < _TWIN] for name, masks in drawn.items()}
    glyphs = {name: masks for name, masks in unlike.items() if len(masks) > 0.7 * len(drawn[name])}
    inventions = invented(rng, [mask for name, masks in known.items() if len(name) == 1 for mask in masks])
    changed = (mask for mask in inventions if taken.likeness(mask) < _BARELY_CHANGED)
    return glyphs | listed | {INVENTED: list(islice(changed, _INVENTIONS))}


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
        glyphs=_drawn(fonts, GLYPHS[len(RANKS) :])
        | (_drawn(fonts, HELD_OUT_LETTERS) if held_out else _strange(folder, fonts)),
        decks=[_deck(folder, name) for name in _DECKS if (name in _HELD_OUT_DECKS) == held_out],
        textures=list(_textures(folder, held_out)),
    )


def packaged_material(folder: Path, held_out: bool = False) -> Material:
    """The training material, or the part held out for validation. It is fetched into `folder` once (560 MB)."""
    cached = folder / f"{'held-out' if held_out else 'training'}-{_CACHE_VERSION}.pickle"
    if not cached.exists():
        folder.mkdir(parents=True, exist_ok=True)
        _unpack(folder)
        partial = cached.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(_collect(folder, held_out)))
        partial.replace(cached)
    material: Material = pickle.loads(cached.read_bytes())
    return material
