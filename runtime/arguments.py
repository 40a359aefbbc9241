"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from dataclasses import dataclass

from kropki.sgf.encoding import UnknownEncoding, codec_name


@dataclass(frozen=True)
class Between:
    """The `type` of an option that takes a number. It is whole if the least is."""

    least: float
    most: float

    def __call__(self, text: str) -> float:
        with suppress(ValueError):
            if self.least <= (number := type(self.least)(text)) <= self.most:
                return number
        kind = "whole number" if isinstance(self.least, int) else "number"
        raise ArgumentTypeError(f"must be a {kind} from {self.least} to {self.most}")


SEED = Between(0, 2**64 - 1)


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
