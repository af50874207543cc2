import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from facetwatch import documents
from facetwatch.config import Product
from facetwatch.documents import read_document, read_documents
from facetwatch.errors import FacetwatchError

WORDS = "Pipit specs The touchscreen & battery"
PAGE = """<html><![CDATA2 x]><style>p {color: red}</style><nav>Basket</nav>
<h1>Pipit specs</h1><p>The touch<b>screen</b> &amp;
<a href="/shop">battery</a></p><script>track()</script><footer>Careers</footer>"""


def write_pdf(path, text, password=None):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    writer = PdfWriter()
    page = writer.add_blank_page(400, 100)
    font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
    content = ContentStream(None, None)
    content.set_data(f"BT /F1 12 Tf 10 50 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(path)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("specs.txt", WORDS.encode()),
        ("specs.txt", "Pipit specs\r\nThe touchscreen & battery\r\n".encode("utf-8-sig")),
        ("specs.txt", WORDS.encode("utf-16")),
        ("specs.md", b"# Pipit specs\n\nThe **touchscreen** & [battery](https://example.com/shop)\n"),
        ("SPECS.HTML", PAGE.encode()),
    ],
)
def test_every_written_format_gives_the_words_that_a_reader_sees(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [word.strip("*[]") for word in read_document(tmp_path / name).split() if word != "#"] == WORDS.split()


def test_a_pdf_is_known_by_its_content(tmp_path):
    assert read_document(write_pdf(tmp_path / "download", WORDS)) == WORDS


def test_technical_and_general_sources_are_kept_apart(tmp_path):
    for name in ("specs", "about"):
        (tmp_path / name).write_text(name)
    read = read_documents(Product(name="Pipit", specs=(tmp_path / "specs",), about=(tmp_path / "about",)))
    assert (read.specs, read.about) == (("specs",), ("about",))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "directory"),
        (lambda path: path.write_text(" \n"), "holds no text"),
        (lambda path: write_pdf(path, ""), "text recognition"),
        (lambda path: write_pdf(path, WORDS, password="shut"), "password"),
        (lambda path: path.write_bytes(b"%PDF-1.7 cut short"), "Cannot read the PDF"),
        (lambda path: path.write_bytes(b"PK\x03\x04\x14\x00\xff\xfe\x08"), "not a PDF"),
        (lambda path: path.write_text("a" * (documents.MOST_CHARACTERS + 1)), "over 2,000,000 characters"),
    ],
)
def test_an_unusable_document_is_named_with_the_cause(tmp_path, make, cause):
    make(path := tmp_path / "manual")
    with pytest.raises(FacetwatchError, match=cause) as error:
        read_document(path)
    assert str(path) in str(error.value)
