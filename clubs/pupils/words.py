"""What nicks and passwords are made of, in each language.

Any adjective goes with any animal, and none of them is a taunt. Each word is typed with plain keys.
A password's strength rests on the number of words. One of over six letters would not fit a card.
"""
# ruff: noqa: RUF001

from typing import NamedTuple


class Words(NamedTuple):
    adjectives: list[str]
    animals: list[str]
    for_passwords: list[str]
    """Empty for Cyrillic, since a phone or a Mac may offer only Latin keys for a password."""


def _words(adjectives: str, animals: str, for_passwords: str = "") -> Words:
    return Words(adjectives.title().split(), animals.title().split(), for_passwords.split())


WORDS = {
    "en": _words(
        """
        amber bold brave bright calm clever cosmic daring eager fair gentle glad golden happy jolly
        keen kind lively lucky merry mighty nimble noble polar proud quick royal silver sunny swift
        wise witty
        """,
        """
        badger bear bison condor crane deer dolphin dragon eagle elk falcon finch fox gecko hare
        hawk heron jaguar koala lark lion lynx orca otter owl panda puffin puma raven robin tiger
        wolf
        """,
        """
        ant apple arm bag bat bath bed bee bell bench bike bird boat book boot box bread brick brush
        bus cake camp cap car card cat chair city clock cloud coat corn crab cup day desk dish dog
        doll door drum duck egg farm fern film fish flag fork frog game garden gate gift glass gold
        grass hand hat hen hill home horse house ice ink jam jar jet key king kite lake lamp leaf
        lemon lid lock map milk mint moon nest net oak pan paper park pen piano plant plum pond pool
        rain ring river road rock roof rope rose salt sand sea ship shop sky snow sock song soup
        spoon star stone sun table tea tent town toy train tree van wall water wind zoo
        """,
    ),
    "pl": _words(
        """
        barwny bystry cichy czujny dobry dumny dzielny hojny jasny letni lotny magiczny mocny modry
        morski nocny pogodny polarny polny radosny rzeczny silny skoczny sprytny srebrny szybki
        wielki wierny zacny zielony zimowy zwinny
        """,
        """
        albatros bizon bocian borsuk delfin drozd feniks flaming gekon gepard gryf jaguar kangur
        koliber kondor kot kruk lampart lemur lew lis mustang orlik pegaz pelikan pingwin renifer
        smok tukan tygrys wilk puchacz
        """,
        """
        agrest arbuz atlas auto bajka balon banan basen bilet blok brama budzik burza but chata
        chleb chmura cukier cyrk czapka dach deska deszcz dom domino droga drzewo dym dynia dywan
        ekran fala farba film flaga flet fotel gitara globus gra guzik igloo jagoda kajak kakao
        karta kino klasa klej klocek klucz koc kolor kometa konik korona kosz kreda kropka kubek
        kwiat lalka lampa las lato lekcja lina list lizak lody lupa malina mapa miasto mleko morela
        morze most motyl namiot niebo noc nuta obraz ocean okno owoc papier park piasek piknik pilot
        pizza plecak pole puzzle radio robot rower ryba rzeka sanki ser sok sowa statek szafa szalik
        szyba teatr tenis torba tort trawa ul ulica wagon wazon wiatr wiosna woda wyspa zamek zegar
        zeszyt zima zoo zupa
        """,
    ),
    "ru": _words(
        """
        бодрый бравый быстрый юный верный вольный гордый горный добрый дружный звонкий зимний
        зоркий лесной летний ловкий лунный меткий мирный могучий морской мудрый ночной речной
        сильный славный смелый снежный умный храбрый яркий ясный
        """,
        """
        барс барсук беркут бизон волк гепард грифон дельфин дракон дрозд журавль зубр кит кондор кот
        лебедь лев лемур леопард лис медведь мустанг пегас пеликан пингвин соболь сокол стриж тигр
        феникс филин ягуар
        """,
    ),
    "uk": _words(
        """
        бравий бистрий веселий вірний вільний гордий гірський добрий дружний жвавий зимовий зоряний
        лісовий літній меткий мирний могутній морський мудрий мужній нічний прудкий сильний славний
        сміливий сніжний сонячний спритний срібний хоробрий щирий ясний
        """,
        """
        барс беркут бізон борсук ведмідь вовк гепард грифон дельфін дракон дрізд зубр кит кіт кондор
        лебідь лев лемур леопард лис мустанг орел пегас пелікан пінгвін соболь сокіл стриж тигр
        тукан фенікс ягуар
        """,
    ),
}


def words_of(language: str) -> Words:
    return WORDS.get(language, WORDS["en"])
