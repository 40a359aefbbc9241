"""Seeded records in every encoding. Run as a module, it prints the share that is decoded right."""

import random
from collections import Counter
from string import ascii_lowercase

from kropki.sgf.encoding import decode

POLISH = (
    "Łukasz,Paweł,Michał,Żaneta,Małgosia,Józek,Staś,Jaś,Grześ,Gąska,Wiśnia,Żółw,Łoś,Śliwa,Mąka,"
    "Dąbrowski,Wójcik,Woźniak,Zając,Król,Jabłoński,Świątek,Kędzior,źrebak,pająk,miś,słoń,ćma,"
    "Bożena,Rafał,Książę,Piątek,Leśny,jeż,Błażej,Krzyś,Sęp,Wąs,Kamiński,Elżbieta"
)
CYRILLIC = (
    "Иван,Ольга,Сергей,Дмитрий,Наташа,Алексей,Ян,Юля,Ёжик,Синий,Красный,Точка,Волк,кот,медведь,"
    "Петров,Смирнова,Кузнецов,Андрей,Миша,Олексій,Євген,Ігор,Марія,Тарас,Богдан,Соловей,Лиса,"
    "мастер,новичок,Владимир,Катя,Жора,Фёдор,Шурик,Эдик,Павел,Зоя,Гриша,Щука"
)
ASCII = "kropek,Marek,dots99,Anna,tomek_k,Alex,ivan,Ola"
COMMENTS = {
    POLISH: ["Dzięki za grę!", "Tu był błąd, należało zamknąć.", "Świetny ruch", "Poddaję się"],
    CYRILLIC: ["Спасибо за игру!", "Здесь ошибка, надо было окружать.", "Хороший ход", "Сдаюсь"],
}
FLAGS = (
    "Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,ScoreTerr=0,"
    "InstantWin=0"
)
HEADS = ["SZ[20]", "SZ[39:32]RU[russian]\r\n", f"AP[zagram.org]SZ[30]RU[{FLAGS}]"]
LEGACY = [("CP1250", POLISH), ("ISO-8859-2", POLISH), ("CP1251", CYRILLIC)]
UNICODE = ["utf-8", "utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def files(rounds, seed=1):
    """Yields a kind of file, its bytes and its text: nine files a round."""
    rng = random.Random(seed)
    for _ in range(rounds):
        for encoding, names in LEGACY:
            text = _record(rng, names, rng.choice(["", "CA[UTF-8]"]))
            yield f"{encoding}, guessed", text.encode(encoding), text
            text = _record(rng, names, f"CA[{encoding}]")
            yield "Named by CA", text.encode(encoding), text
            text = _record(rng, names, rng.choice(["", "CA[UTF-8]", f"CA[{encoding}]"]))
            yield "Unicode", text.encode(rng.choice(UNICODE)), text


def _record(rng, names, declaration):
    blue, red = rng.choice(names.split(",")), rng.choice(rng.choice([names, ASCII]).split(","))
    moves = [
        f";{'BW'[number % 2]}[{''.join(rng.choices(ascii_lowercase[:20], k=2))}]"
        for number in range(rng.choice([5, 60, 400]))
    ]
    if rng.random() < 0.25:
        moves[-1] += f"C[{rng.choice(COMMENTS[names])}]"
    facts = f"PB[{blue}]PW[{red}]DT[2012-03-02]RE[B+R]"
    return f"(;FF[4]GM[40]{declaration}{rng.choice(HEADS)}{facts}{''.join(moves)})"


def shares_right(rounds, seed=1):
    right, total = Counter(), Counter()
    for kind, data, text in files(rounds, seed):
        total[kind] += 1
        right[kind] += decode(data).text == text
    return {kind: right[kind] / total[kind] for kind in sorted(total)}


if __name__ == "__main__":
    for kind, share in shares_right(1000).items():
        print(f"{kind}: {share:.1%}")  # noqa: T201
