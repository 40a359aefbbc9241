"""SQL for the totals of the count in an event's `data`."""


def totals_sql(vendor: str) -> tuple[str, str]:
    """Blue's and Red's. The side that leads has what its lead needs, if that is more."""

    def number(*path: str) -> str:
        if vendor == "sqlite":
            return f"json_extract(data, '$.count.{'.'.join(path)}')"
        return f"(data #>> '{{count,{','.join(path)}}}')::numeric"

    blue, red = (
        f"{number('score', side)} + CAST({number('pool_points', side)} AS integer) / 2"
        for side in ("blue", "red")
    )
    larger, lead = "max" if vendor == "sqlite" else "greatest", number("lead")
    return f"{larger}({blue}, {red} + {lead})", f"{larger}({red}, {blue} - {lead})"
