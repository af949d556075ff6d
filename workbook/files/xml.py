"""Parses a user's XML. No entity or DTD is ever loaded from another file or from the network."""

from lxml import etree

from workbook.errors import InputError

Element = etree._Element


def parse_xml(data: bytes | str) -> Element:
    """Text is taken as it is, and bytes in the encoding that they declare."""
    encoding = "utf-8" if isinstance(data, str) else None
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True, remove_pis=True)
    try:
        return etree.fromstring(data.encode(errors="replace") if isinstance(data, str) else data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"the XML is damaged ({error.msg}). Mend it, or save the file again.") from None


def tag_of(element: Element) -> str:
    """Returns the name without its namespace or prefix. A comment or an entity has none."""
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""
