"""Random array programs that NumPy and Weft can both run, with no rounding to differ about.

Every value is a whole number, and small enough for each sum and product to be exact in float32.
"""

import math
import random
from dataclasses import dataclass

import numpy as np

TYPES = "int8 uint8 int16 int32 uint32 int64 float32 float32 float32 float64".split()
# Around the widths of vectors, subgroups and workgroups.
SIDES = [1, 1, 2, 3, 3, 4, 5, 7, 8, 15, 16, 17, 31, 33, 64, 65, 127, 256, 257, 1000, 1025, 4099]
LARGEST_VALUE, LARGEST_SIZE = 1000, 16_000


@dataclass
class Program:
    inputs: dict
    lines: list  # Statements, with `xp` for the namespace. The last one sets `result`.

    def run(self, xp):
        names = {name: xp.asarray(value.copy()) for name, value in self.inputs.items()}
        names |= {"xp": xp, "now": np.asarray if xp is np else xp.Array.eval}
        exec("\n".join(self.lines), names)
        return np.asarray(names["result"])

    def __str__(self):
        inputs = [f"# {name}: {v.dtype}{list(v.shape)}" for name, v in self.inputs.items()]
        return "\n".join(inputs + self.lines)


class Writer:
    """Adds statements one by one, and runs each with NumPy to learn its shape and type."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.program = Program({}, [])
        self.values = {}
        shape = []
        for _ in range(self.random.randint(1, 4)):
            shape.append(self.pick([n for n in SIDES if n * math.prod(shape) <= LARGEST_SIZE]))
        self.random.shuffle(shape)
        self.last = self.input(shape)

    def pick(self, items):
        return self.random.choice(items)

    def input(self, shape, dtype=None, low=-9, high=10):
        dtype = dtype or self.pick(TYPES)
        numbers = np.random.default_rng(self.random.getrandbits(32))
        value = numbers.integers(max(low, 0) if dtype[0] == "u" else low, high, shape).astype(dtype)
        name = f"v{len(self.values)}"
        self.program.inputs[name] = self.values[name] = np.asarray(value)
        return name

    def like(self, shape):
        """An earlier value or a new input that broadcasts to `shape`."""
        earlier = [name for name, value in self.values.items() if value.shape == shape]
        earlier.remove(self.last)
        if earlier and self.random.random() < 0.6:
            return self.pick(earlier)
        sides = shape[self.pick([0, 0, self.random.randint(0, len(shape))]) :]
        return self.input([self.pick([side, side, 1]) for side in sides])

    def slices(self, shape):
        def one(side):
            start = self.random.randrange(side)
            stop = self.random.randint(start + 1, side)
            return self.pick([":", ":", "::-1", f"{start}:{stop}", f"{start}::2", f"{start}::-3"])

        return ", ".join(map(one, shape)) or "..."

    def elementwise(self, x, shape):
        y, number = self.like(shape), self.random.randint(1, 7)
        return self.pick(
            [f"{x} + {y}", f"{y} - {x}", f"{x} * {y}", f"{x} * {number} + {y}", f"{x} // {number}"]
            + [f"{x} % {number}", f"xp.abs({x})", f"xp.sign({x})", f"xp.maximum({x}, {y})"]
            + [f"xp.where({x} > {number}, {y}, {x})", f"xp.clip({x}, 1, {number})"]
            + [f"xp.astype({x} <= {y}, xp.{self.pick(TYPES)})"]
            + [f"xp.astype({x} % 100, xp.{self.pick(TYPES)})", f"now({x})"]
        )

    def view(self, x, shape):
        order = self.random.sample(range(len(shape)), len(shape))
        return self.pick(
            [f"{x}[{self.slices(shape)}]", f"xp.permute_dims({x}, {tuple(order)})"] * 2
            + [
                f"xp.reshape({x}, {tuple(shape[axis] for axis in order)})",
                f"xp.reshape({x}, (-1,))",
            ]
            + [f"xp.broadcast_to({x}, {(self.pick(SIDES[:10]), *shape)})", f"{x}[..., None]"]
        )

    def reduction(self, x, shape):
        axes = tuple(axis for axis in range(len(shape)) if self.random.random() < 0.5) or None
        keep = self.pick([False, True])
        if self.random.random() < 0.3:
            axis = self.pick([None, *range(len(shape))])
            return f"xp.{self.pick(['argmax', 'argmin'])}({x}, axis={axis}, keepdims={keep})"
        return f"xp.{self.pick(['sum', 'sum', 'min', 'max'])}({x}, axis={axes}, keepdims={keep})"

    def along_axis(self, x, shape):
        axis = self.random.randrange(len(shape))
        places = self.input([self.pick(SIDES[:15])], "int32", 0, shape[axis])
        return self.pick(
            [f"xp.cumulative_sum({x}, axis={axis})", f"xp.sort({x}, axis={axis})"]
            + [f"xp.argsort({x}, axis={axis}, stable=True)", f"xp.take({x}, {places}, axis={axis})"]
            + [f"xp.roll({x}, {self.random.randint(-9, 9)}, axis={axis})"]
            + [f"xp.concat([{x}, {x}[::-1] * 2], axis={axis})"]
        )

    def product(self, x, shape):
        y = self.input([shape[-1], *self.pick([[], [self.pick(SIDES[:16])]])])
        return f"({x} % 5) @ {y}"

    def assign(self, text):
        value = np.asarray(eval(text, {"xp": np, "now": np.asarray, **self.values}))
        if value.size > LARGEST_SIZE or value.ndim > 6:
            return
        self.last = f"v{len(self.values)}"
        self.values[self.last] = value
        self.program.lines.append(f"{self.last} = {text}")
        if np.abs(value.astype(float)).max() > LARGEST_VALUE:
            self.program.lines.append(f"{self.last} = {self.last} % 101")
            self.values[self.last] = np.asarray(value % 101)

    def write_in_place(self, x, shape):
        """A write to a copy, which a lazy reader of its old values must not see."""
        self.assign(f"xp.asarray({x}, copy=True)")
        copy = self.last
        self.assign(f"{copy} + 1")
        line = f"{copy}[{self.slices(shape)}] = {self.random.randint(0, 9)}"
        exec(line, dict(self.values))
        self.program.lines.append(line)
        self.assign(f"{self.last} - {copy}")

    def step(self):
        x = self.last
        shape = self.values[x].shape
        kinds = [self.elementwise] * 5 + [self.view] * 3
        if shape:
            kinds += [self.reduction, self.along_axis] * 2 + [self.product, self.write_in_place]
        if text := self.pick(kinds)(x, shape):
            self.assign(text)


def random_program(seed):
    writer = Writer(seed)
    for _ in range(writer.random.randint(2, 8)):
        writer.step()
    writer.program.lines.append(f"result = {writer.last}")
    return writer.program
