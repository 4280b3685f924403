"""NLSML and EMMA, the XML results of MRCP recognisers."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from sayagain.errors import InputError

MAX_XML_CHARACTERS = 1_000_000


def interpretations(document: str) -> list[dict[str, str | None]]:
    """The `text`, `confidence` and `mode` of each interpretation, in the engine's order."""
    if len(document) > MAX_XML_CHARACTERS:
        raise InputError(
            f"{len(document):,} characters of XML; the limit is {MAX_XML_CHARACTERS:,}"
        )
    try:
        root = fromstring(document.strip())
    except DefusedXmlException as error:
        raise InputError("the recognition result declares XML entities") from error
    except ParseError as error:
        raise InputError(f"the recognition result is not well-formed XML: {error}") from error
    group = root.find(".//{*}one-of")
    shared = {} if group is None else _attributes(group)
    return [_read(element, shared) for element in root.iterfind(".//{*}interpretation")]


def _read(interpretation: Element, shared: dict[str, str]) -> dict[str, str | None]:
    attributes = shared | _attributes(interpretation)
    text = attributes.get("tokens", "")
    spoken = interpretation.find("{*}input")
    if spoken is not None:
        attributes = _attributes(spoken) | attributes
        rejected = spoken.find("{*}nomatch") is not None
        text = "" if rejected else " ".join(" ".join(spoken.itertext()).split())
    return {
        "text": text,
        "confidence": attributes.get("confidence"),
        "mode": attributes.get("mode"),
    }


def _attributes(element: Element) -> dict[str, str]:
    # Engines disagree on namespaces, so only local names count.
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
