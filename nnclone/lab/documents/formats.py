"""The output formats of a document, selected by the suffix of its path."""

import os
import shutil
from pathlib import Path

from .model import Document

REQUIRED_PROGRAMS = {
    ".html": (),
    ".htm": (),
    ".docx": ("pandoc",),
    ".pdf": ("pandoc", "typst"),
    ".tex": ("pandoc",),
}
INSTALL_HINT = (
    "Install with `conda install -c conda-forge {0}` (or mamba, or micromamba) and activate that "
    "environment, with `brew install {0}` on macOS, or from https://pandoc.org/installing.html and "
    "https://typst.app/open-source/. An .html file needs no other program."
)


def validate_document_path(path: str | os.PathLike[str]) -> None:
    """Raise if a document cannot be written to `path`. Call it before a long computation."""
    path = Path(path)
    if path.is_dir() or path.suffix.lower() not in REQUIRED_PROGRAMS:
        raise ValueError(
            f"Cannot write {path}; expected a file that ends in .html, .docx, .pdf or .tex."
        )
    if not path.parent.is_dir():
        raise ValueError(f"Cannot write {path}: there is no directory {path.parent}.")
    if missing_programs := [
        x for x in REQUIRED_PROGRAMS[path.suffix.lower()] if not shutil.which(x)
    ]:
        raise FileNotFoundError(
            f"Writing {path} needs {' and '.join(missing_programs)}, which PATH does not have. "
            + INSTALL_HINT.format(" ".join(missing_programs))
        )


def write_document(document: Document, path: Path, producer: str) -> None:
    """Write `document` to `path` atomically. An HTML page gets the signature of `producer`."""
    from nnclone.io.atomic_write import open_atomic
    from nnclone.plots.support.output_paths import write_signed_file

    from . import converters, html_writer

    validate_document_path(path)
    match path.suffix.lower():
        case ".docx":
            content = converters.convert_to_docx(document)
        case ".pdf":
            content = converters.convert_to_pdf(document)
        case ".tex":
            content = converters.convert_to_latex(document, path)
        case _:
            write_signed_file(path, html_writer.render_html(document).encode(), producer)
            return
    with open_atomic(path) as file:
        file.write(content)
