"""Compiles one Python submission, without running any of it.

Arguments: the source and the output. The output is a line with the roles that the source seems to
play, a line with the modules that it imports, and the marshalled source lines and code.
"""

from __future__ import annotations

import ast
import marshal
import sys
import types

GENERATOR_FLAG = 0x20
# The launcher must seed `random`. `Counter` imports `heapq` in mid-game, which no fork can share.
NEEDED_BY = {"random": "random", "most_common": "heapq"}


def roles(code: types.CodeType) -> list[str]:
    functions = [item for item in code.co_consts if isinstance(item, types.CodeType)]
    found = ["solver"] if "guess_my_number" in code.co_names else []
    yields = any(item.co_flags & GENERATOR_FLAG and item.co_argcount >= 2 for item in functions)
    if "guess_generator" in code.co_names:
        found.append("guesser")
    elif yields:  # Beside a solver, a generator of any other name is most likely its helper.
        found += ["guesser", "helper"] if found else ["guesser"]
    return found + (["auditor"] if "guess_generator_iterator" in code.co_names else [])


def imports(tree: ast.AST) -> set[str]:
    """Leaves out what only a type checker imports, since every loaded module slows each fork."""
    names: set[str] = set()
    nodes = [tree]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
        elif not (isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"):
            nodes.extend(ast.iter_child_nodes(node))
    return names


def main(name: str, output: str) -> None:
    # The judge has made it UTF-8, whatever encoding it declares.
    with open(name, encoding="utf-8") as file:
        source = file.read()
    try:
        tree = ast.parse(source, name)
        code = compile(tree, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        import traceback

        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    modules = imports(tree) | {module for word, module in NEEDED_BY.items() if word in source}
    with open(output, "wb") as result:
        for words in roles(code), sorted(modules):
            result.write(" ".join(words).encode() + b"\n")
        result.write(marshal.dumps((source.split("\n"), code)))


main(*sys.argv[1:])
