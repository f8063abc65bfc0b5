"""The demo's made-up words. Nobody and nothing here exists."""

from itertools import product


def _words(text: str) -> list[str]:
    return text.split()


FIRST_NAMES = _words(
    "Bimble Crumpet Dabble Fennick Fizzwick Gimlet Hobble Inkle Jumbly Kettrick Lollop Mizzle Nimbo Oddle"
    " Pockle Quillby Rumble Snickle Thimble Umble Vexy Wobbin Yarrowby Zibby Blimp Clonk Doodle Flitter"
    " Gadget Humbug Jinx Mopsy Noodle Parsnip Quibble Runcible Sprocket Tansel Twiddle Widget"
)
SURNAMES = [
    first + last
    for first, last in product(
        _words("Puddle Thistle Marrow Fiddle Turnip Bramble Waffle Snuffle Pickle Dither Muffin Gobble"),
        _words("whistle sprocket bonnet flump wobble snoot twig kettle noodle quill"),
    )
]
VISITORS = [
    first + last
    for first, last in product(_words("Custard Acorn Pebble Lantern"), _words("drum mitten hop burrow"))
]
TOWNS = _words(
    "Snoring-Moon Nether-Teacup Great-Dawdling Little-Fidget Fogbottom Marmalade-Quay Owlhiccup"
    " Sockless-Fen Drizzlewick Crumbhaven Yawnington Toastmouth Sneezeley Dozy-Hollow Wobbleford"
    " Gigglemarsh"
)
CRAFTS = _words(
    "cloud-herding echo-bottling moonbeam-knitting snail-racing fog-carving puddle-mapping"
    " rainbow-mending teapot-taming shadow-folding whisper-weighing thunder-tuning bubble-smithing"
    " dream-pickling star-polishing yawn-collecting pebble-training"
)
SOCIETIES = ["Guild", "Society", "League", "Fellowship", "Club"]
HAUNTS = ["Treehouse", "Windmill", "Boathouse", "Observatory", "Tearoom", "Belfry"]
PASTIMES = _words(
    "kites marbles riddles limericks dominoes juggling yodelling origami puppets hopscotch conkers"
    " charades stilts kazoos tiddlywinks"
)

QUALITIES = _words("Velvet Upside-down Humming Invisible Clockwork Ticklish Floating Striped Sleepy")
PLACES = _words("Lagoon Orchard Jetty Grotto Meadow Lighthouse Bazaar Maze")
GOODS = _words("Umbrella Trombone Ladder Balloon Compass Wheelbarrow Lantern")
CHORES = _words("Count Polish Wake Paint Rename Untangle")
CHORE_OBJECTS = ["clouds", "tides", "echoes", "comets"]
ROLE_SUBJECTS = _words(
    "kite lantern biscuit echo puddle button feather teapot map whistle ladder riddle snail cloud sock"
    " bell marble"
)
