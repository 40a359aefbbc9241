"""Counts every player's results, and adds the indexes that keep pages from growing."""

from typing import Any

from django.conf import settings
from django.db import migrations, models
from django.db.models import F, Q

_COUNTED = "game.ended_at IS NOT NULL AND NOT game.is_unplayed AND NOT game.is_annulled"
_RESULTS = """
    game.variant, game.is_private,
    count(*) FILTER (WHERE game.winner = own.colour),
    count(*) FILTER (WHERE game.winner = ''),
    count(*) FILTER (WHERE game.winner NOT IN ('', own.colour))
"""
# SQLite takes a CROSS JOIN's tables in the order given, and so reads the games straight through.
COUNT = [
    f"""
    INSERT INTO games_total (user_id, variant, is_private, won, drawn, lost)
    SELECT own.user_id, {_RESULTS}
    FROM games_game game CROSS JOIN games_seat own
    WHERE {_COUNTED} AND own.game_id = game.id AND own.user_id IS NOT NULL
    GROUP BY 1, 2, 3
    """,
    f"""
    INSERT INTO games_headtohead (user_id, opponent_id, variant, is_private, won, drawn, lost)
    SELECT own.user_id, other.user_id, {_RESULTS}
    FROM games_game game CROSS JOIN games_seat own CROSS JOIN games_seat other
    WHERE {_COUNTED} AND own.game_id = game.id AND other.game_id = game.id
        AND own.user_id < other.user_id
    GROUP BY 1, 2, 3, 4
    """,
]


def _user(**options: Any) -> "models.ForeignKey[Any]":
    return models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", **options)


def _tally() -> list[tuple[str, Any]]:
    key = models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )
    return [
        ("id", key),
        ("user", _user(db_index=False)),
        ("variant", models.CharField(max_length=16)),
        ("is_private", models.BooleanField()),
        *((name, models.IntegerField()) for name in ("won", "drawn", "lost")),
    ]


def _drop_index(name: str, field: str, **options: Any) -> migrations.SeparateDatabaseAndState:
    """For `AlterField` alone, SQLite would copy the table."""
    create = f"CREATE INDEX {name} ON games_invitation ({field}_id)"
    return migrations.SeparateDatabaseAndState(
        [migrations.RunSQL(f"DROP INDEX {name}", create)],
        [migrations.AlterField("invitation", field, _user(db_index=False, **options))],
    )


def _index(model: str, name: str, *fields: str, only: Q | None = None) -> migrations.AddIndex:
    return migrations.AddIndex(model, models.Index(name=name, fields=fields, condition=only))


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0026_packed_events"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        _drop_index("games_invitation_inviter_id_d01343f7", "inviter"),
        _drop_index("games_invitation_invitee_id_2480cf0b", "invitee", null=True),
        _index("invitation", "invitation_sent", "inviter", "expires_at"),
        _index("invitation", "invitation_received", "invitee", "expires_at"),
        _index("ratedgame", "rated_as_blue", "blue", "id"),
        _index("ratedgame", "rated_as_red", "red", "id"),
        _index(
            "seat",
            "seat_live_by_user",
            "user",
            "ended_at",
            only=Q(ended_at=None, is_correspondence=False),
        ),
        _index("seat", "seat_annulled", "user", only=Q(is_annulled=True)),
        _index("seat", "seat_imported_name", "name_key", "name", only=Q(name_key__gt="")),
        migrations.CreateModel(
            "Total",
            _tally(),
            {
                "constraints": [
                    models.UniqueConstraint(
                        name="one_total", fields=["user", "variant", "is_private"]
                    )
                ]
            },
        ),
        migrations.CreateModel(
            "HeadToHead",
            [*_tally(), ("opponent", _user())],
            {
                "constraints": [
                    models.UniqueConstraint(
                        name="one_head_to_head",
                        fields=["user", "opponent", "variant", "is_private"],
                    ),
                    models.CheckConstraint(
                        name="lower_id_first", condition=Q(user__lt=F("opponent"))
                    ),
                ]
            },
        ),
        migrations.RunSQL([*COUNT], migrations.RunSQL.noop),
    ]
