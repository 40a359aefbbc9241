"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError

from kropki.sgf.encoding import UnknownEncoding, codec_name


def add_encoding_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        type=_parse_encoding,
        metavar="NAME",
        help="of the records, such as CP1250, ISO-8859-2 or CP1251; by default it is detected",
    )


def _parse_encoding(name: str) -> str:
    try:
        return codec_name(name)
    except UnknownEncoding as error:
        raise ArgumentTypeError(str(error)) from None
