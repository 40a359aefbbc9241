import segno
from django.utils.safestring import SafeString


def qr_code(link: str) -> SafeString:
    """As inline SVG."""
    return SafeString(
        segno.make_qr(link).svg_inline(omitsize=True, light="#fff", svgclass="qr-code")
    )
