"""The rules of our Tetris, written apart from the game, and a player for them."""

import copy
import itertools

ENTER, LEFT, UP, RIGHT, DOWN, SPACE, P, Z = 128, 130, 131, 132, 133, *b" PZ"
LANDING_MARK = 8

# The Super Rotation System in its other form: blocks turn about a pivot, y points up, and a kick is the
# difference between the offsets of two orientations.
BLOCKS = {
    1: [(-1, 0), (0, 0), (1, 0), (2, 0)],
    2: [(0, 0), (1, 0), (0, 1), (1, 1)],
    3: [(-1, 0), (0, 0), (1, 0), (0, 1)],
    4: [(-1, 0), (0, 0), (0, 1), (1, 1)],
    5: [(-1, 1), (0, 1), (0, 0), (1, 0)],
    6: [(-1, 1), (-1, 0), (0, 0), (1, 0)],
    7: [(1, 1), (-1, 0), (0, 0), (1, 0)],
}
USUAL_OFFSETS = [
    [(0, 0)] * 5,
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0)] * 5,
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
]
OFFSETS = {
    1: [
        [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
        [(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
        [(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
        [(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
    ],
    2: [[(0, 0)], [(0, -1)], [(-1, -1)], [(-1, 0)]],
}


class Model:
    """One game, from the tick after Enter. It is given presses, not held keys."""

    def __init__(self, kinds):
        self.kinds, self.stack, self.points, self.lines, self.kicks = kinds, {}, 0, 0, 0
        self.spawn()

    @property
    def level(self):
        return 1 + self.lines // 10

    def spawn(self):
        self.kind, *self.kinds = self.kinds
        self.x, self.y, self.turns = 4, 19 if self.kind == 1 else 18, 0
        self.falling, self.resting, self.reprieves = 0, 0, 15
        self.over = not self.fits()

    def blocks(self, dx=0, dy=0, turns=0):
        blocks = BLOCKS[self.kind]
        for _ in range((self.turns + turns) % 4):
            blocks = [(y, -x) for x, y in blocks]
        return [(self.x + dx + x, self.y + dy + y) for x, y in blocks]

    def fits(self, *change):
        return all(0 <= x < 10 and 0 <= y < 24 and (x, y) not in self.stack for x, y in self.blocks(*change))

    def move(self, dx, dy, turns=0):
        if fits := self.fits(dx, dy, turns):
            self.x, self.y, self.turns = self.x + dx, self.y + dy, (self.turns + turns) % 4
        return fits

    def turn(self, turns):
        offsets = OFFSETS.get(self.kind, USUAL_OFFSETS)
        for attempt, (old, new) in enumerate(
            zip(offsets[self.turns], offsets[(self.turns + turns) % 4], strict=True)
        ):
            if self.move(old[0] - new[0], old[1] - new[1], turns):
                self.kicks += attempt > 0
                return True
        return False

    def height(self):
        return next(rows for rows in itertools.count() if not self.fits(0, -rows - 1))

    def lock(self):
        stack = self.stack | dict.fromkeys(self.blocks(0, -self.height()), self.kind)
        full = [y for y in range(24) if all((x, y) in stack for x in range(10))]
        self.stack = {
            (x, y - sum(row < y for row in full)): k for (x, y), k in stack.items() if y not in full
        }
        self.points += [0, 100, 300, 500, 800][len(full)] * self.level
        self.lines += len(full)
        self.spawn()

    def tick(self, key):
        if self.over:
            return
        if key == SPACE:
            self.points += 2 * self.height()
            self.lock()
            return
        if key in (LEFT, RIGHT):
            moved = self.move(-1 if key == LEFT else 1, 0)
        else:
            moved = key in (UP, Z) and self.turn(1 if key == UP else -1)
        if moved and self.resting and self.reprieves:
            self.resting, self.reprieves = 0, self.reprieves - 1
        if key == DOWN and self.move(0, -1):
            self.falling, self.points = 0, self.points + 1
        if self.fits(0, -1):
            self.falling += 1
            if self.falling >= [48, 38, 30, 24, 19, 15, 12][self.level - 1]:
                self.falling, self.y = 0, self.y - 1
        else:
            self.resting += 1
            if self.resting == 30:
                self.lock()

    def play(self, taps):
        """A tap takes two ticks: the key is down, then up."""
        for key in taps:
            self.tick(key)
            self.tick(0)
        return self

    def tiles(self):
        if self.over:
            return self.stack
        mark = dict.fromkeys(self.blocks(0, -self.height()), LANDING_MARK)
        return self.stack | mark | dict.fromkeys(self.blocks(), self.kind)


def good_taps(model, pieces):
    """Play each piece where it leaves the stack low and with the fewest holes."""

    def badness(taps):
        stack = copy.copy(model).play(taps).stack
        tops = [max((y + 1 for column, y in stack if column == x), default=0) for x in range(10)]
        return 5 * sum(tops) - 4 * len(stack) + sum(abs(a - b) for a, b in itertools.pairwise(tops))

    moves = [[RIGHT] * n for n in range(6)] + [[LEFT] * n for n in range(1, 6)]
    choices = [[*turn, *move, SPACE] for turn in ([], [UP], [UP, UP], [Z]) for move in moves]
    played = []
    for _ in range(pieces):
        played += (best := min(choices, key=badness))
        model.play(best)
    return played
