"""The launcher for Python players and referees: already confined, it forks once for each game.

It speaks the protocol of the judge's own launcher. Standard output is the control socket, and
each request brings descriptors 3 to 6, and 7 for a program. Every player inherits this process's memory, so it holds
nothing of an earlier game. It reads the submission's bytecode once, and never runs it.

A game's time goes to copying the pages that it writes to, so all that can be is done before the fork.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would bring in `enum`
import _thread
import builtins
import ctypes
import errno
import gc
import io
import marshal
import os
import sys
import time
from types import FunctionType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any, NoReturn

ROLE, _numbers, FUNCTION, GENERATORS, FILTER, _branching, *_rest = sys.argv[1:]
_usage_size, _exit_size, *PRELOAD = _rest
GATE, AFTER_THE_GATE, *_calls = _branching.split()
SYS_SECCOMP, GATE_FLAGS, QUERY_FLAGS, REPLIED, SYS_CLONE = map(int, _calls)
MIN, MAX, SEED, _kind, LIES, TOO_HIGH_LIMIT = map(int, _numbers.split())
KIND = ("higher-lower", "liar", "hot-cold", "referee")[_kind]
# The depth at which a game that is played again stops a recursion, and a source to debug.
TRACE_DEPTH = int(os.environ.pop("GUESSJUDGE_TRACE", "0"))
DEBUG_FILE = os.environ.pop("GUESSJUDGE_DEBUG", "")
# The command line of an organizer's interactor or grader. A player has none.
ARGUMENTS = os.environ.pop("GUESSJUDGE_ARGUMENTS", "").splitlines()
CONTROL, MOVES, REPLIES, CODE, OUTPUT, PROGRAM_STDOUT = 1, 3, 4, 5, 6, 7
IS_PROGRAM = ROLE == "program"
CONFINED, READY, GUESS, ANSWER, FINISHED = b"C", b"R", b"G", b"A", b"F"
LOAD_FAILED, CRASHED, OUT_OF_MEMORY, RULING, NOTE = b"L", b"X", b"M", b"U", b"N"
MAX_PAYLOAD = 2000
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 4, 22, 2
PR_SET_THP_DISABLE, SECCOMP_SET_MODE_FILTER, RLIMIT_STACK = 41, 1, 3
SOCKET_RIGHTS = 1 | 1 << 32  # SOL_SOCKET, and then SCM_RIGHTS.
FOR_BRANCHING = b"b"
GENERATOR_FLAG = 0x20
SHOWN_FRAMES = 20
DEBUG_DEPTH = 1_000_000
GENERATOR_FORM = (
    "A guesser is `def guess_generator(min_value, max_value)`, with `reply = yield guess` in it. "
    "The judge itself drives the generator with `send`."
)

ENTRY_POINTS = {
    "solver": "guess_my_number",
    "guesser": "guess_generator",
    "auditor": "guess_generator_iterator",
    "referee": "referee",
}
SOLVER_REPLIES = {1: "My Number is Lower", -1: "My Number is Greater", 0: "CORRECT"}
GUESSER_REPLIES = {1: "G", -1: "L", 0: "E"}
OTHER_REPLIES = {"hot-cold": {1: "HOTTER", -1: "COLDER", 0: "SAME"}, "referee": {}}
REPLY_WORDS = OTHER_REPLIES.get(KIND, SOLVER_REPLIES if ROLE == "solver" else GUESSER_REPLIES)

LAUNCHER = sys.modules[__name__]  # It lives on when a program takes its name.
libc = ctypes.PyDLL(None)
prctl, pause, stdout, write, read = libc.prctl, libc.pause, sys.stdout, os.write, os.read
syscall = libc.syscall
syscall.restype = ctypes.c_long
branches = False
opens_files = True  # Looking for them costs every game some pages.


def flush(stream: Any) -> None:
    try:
        stream.flush()
    except (AttributeError, OSError, ValueError):
        pass  # The player has closed its own output, or put something else in its place.


def flush_stdout() -> None:
    flush(stdout)
    if sys.stdout is not stdout:
        flush(sys.stdout)


def send(tag: bytes, payload: bytes) -> None:
    payload = payload[:MAX_PAYLOAD]
    flush_stdout()
    try:
        write(MOVES, b"\xfa" + tag + len(payload).to_bytes(2, "little") + payload)
    except OSError:
        wait_for_the_end()


def end(tag: bytes, text: str = "") -> NoReturn:
    send(tag, text.encode(errors="backslashreplace"))
    if IS_PROGRAM:  # The judge only looks for a program's frames once it has gone.
        os._exit(1)
    wait_for_the_end()


def wait_for_the_end() -> NoReturn:
    while True:
        pause()


def receive(size: int) -> bytes:
    try:
        if message := read(REPLIES, size):
            return message
    except OSError:
        pass
    libc.close(MOVES)  # The player closed the other half; let the judge notice.
    wait_for_the_end()


def ask(guess: object) -> int:
    if isinstance(guess, bool) or not isinstance(guess, int):
        end(CRASHED, f"guessed {guess!r:.100}, a {type(guess).__name__}; a guess must be an int")
    try:
        number = int.to_bytes(guess, 8, "little", signed=True)
    except OverflowError:
        shown = guess if guess.bit_length() < 300 else f"a number of {guess.bit_length()} bits"
        end(CRASHED, f"guessed {shown}, which does not fit in 64 bits")
    if branches:
        return ask_at_the_gate(number)
    send(GUESS, number)
    return int.from_bytes(receive(4), "little", signed=True)


def ask_at_the_gate(number: bytes) -> int:
    """If the judge lets this call fork, both processes make it again. Python never knows."""
    flush_stdout()
    result = 0
    while result < REPLIED // 2:
        result = syscall(SYS_CLONE, QUERY_FLAGS, None, ctypes.c_long.from_buffer_copy(number))
        if result < 0:
            libc.close(MOVES)  # The judge notices that, and goes game by game.
    return result - REPLIED


class Game:
    """What a solver is given."""

    min, max = MIN, MAX
    kind, lies, too_high_limit = KIND, LIES, TOO_HIGH_LIMIT or None

    def ask(self, n: int) -> int:
        return ask(n)

    def check_number(self, n: int) -> str:
        reply = ask(n)
        return REPLY_WORDS.get(reply) or str(reply)


class Turn:
    """What a referee is given."""

    __slots__ = ("cost", "foul", "guesses", "reply", "secret", "text")
    min, max = MIN, MAX

    def __init__(self, secret: int, guesses: list[int]) -> None:
        self.secret, self.guesses, self.reply, self.cost = secret, guesses, 0, 1
        self.foul: str | None = None
        self.text: str | None = None


def takes_a_range(function: FunctionType) -> bool:
    code = function.__code__
    return code.co_argcount - len(function.__defaults__ or ()) <= 2 <= code.co_argcount


def generator_name(names: dict[str, Any]) -> str:
    unwrapped = ((name, getattr(value, "__wrapped__", value)) for name, value in names.items())
    found = {
        value: name
        for name, value in unwrapped
        if isinstance(value, FunctionType)
        and value.__globals__ is names
        and value.__code__.co_flags & GENERATOR_FLAG
        and takes_a_range(value)
    }
    if len(found) == 1:
        return found.popitem()[1]
    listed = ", ".join(f"`{name}`" for name in found.values())
    end(
        LOAD_FAILED,
        f"it has several generators: {listed}. Name the one to play `guess_generator`. "
        "(`check` also takes --function, and a contest's entry takes `function`.)"
        if found
        else f"it has no generator of two arguments. {GENERATOR_FORM}",
    )


def entry_point(names: dict[str, Any]) -> Any:
    name = FUNCTION or ENTRY_POINTS[ROLE]
    if name not in names and ROLE == "guesser" and not FUNCTION:
        name = generator_name(names)
    if not callable(names.get(name)):
        own = [key for key, value in names.items() if getattr(value, "__globals__", None) is names]
        listed = ", ".join(f"`{key}`" for key in own) or "none"
        end(LOAD_FAILED, f"it has no function `{name}`; its functions are: {listed}.")
    return names[name]


def play_solver(solve: Any) -> NoReturn:
    sentence = solve(Game())
    if sentence is None:
        end(FINISHED)
    end(ANSWER, str(sentence))


def play_guesser(start: Any) -> NoReturn:
    generator, reply = start(MIN, MAX), None
    if not hasattr(generator, "send"):
        end(LOAD_FAILED, f"`{start.__name__}` is not a generator. {GENERATOR_FORM}")
    while True:
        try:
            guess = generator.send(reply)
        except StopIteration:
            end(FINISHED)
        reply = REPLY_WORDS[ask(guess)]


def play_referee(rule: Any) -> NoReturn:
    guesses: list[int] = []
    while True:
        secret, guess, earlier = memoryview(receive(24)).cast("q")
        guesses[earlier:] = [guess]
        turn = Turn(secret, guesses.copy())
        if (returned := rule(turn)) is not None:
            end(CRASHED, f"returned {returned!r:.100}; set turn.reply, and return nothing")
        reply, cost, foul = turn.reply, turn.cost, turn.foul
        if not isinstance(reply, int) or not -(2**31) <= reply < 2**31:
            end(CRASHED, f"set turn.reply to {reply!r:.100}, which is no int of 32 bits")
        if not isinstance(cost, int) or not 0 <= cost < 2**64:
            end(CRASHED, f"set turn.cost to {cost!r:.100}, which is no int from 0 to 2**64 - 1")
        numbers = cost.to_bytes(8, "little") + reply.to_bytes(4, "little", signed=True)
        text = str(turn.text or "").encode(errors="backslashreplace")[:255]
        broken_rule = str(foul or "").encode(errors="backslashreplace")
        send(RULING, numbers + bytes([len(text)]) + text + broken_rule)


def as_written(value: Any) -> str:
    """A subclass of `str` or `int` counts as its value, and nothing else can pass for one."""
    kind = type(value)
    if issubclass(kind, str):
        return str.__repr__(value)
    if issubclass(kind, int):
        return int.__repr__(value)
    if value is None or any(kind is plain for plain in (float, bytes, list, tuple, dict, set)):
        return repr(value)
    return f"<a {kind.__name__}>"


def flush_every_file() -> None:
    for stream in (stdout, *gc.get_objects()):
        if issubclass(type(stream), (io.TextIOWrapper, io.BufferedWriter)):
            flush(stream)


def output_size() -> int:
    """With all that waits in the player's own wrappers."""
    flush_every_file()
    return 0 if DEBUG_FILE else os.fstat(2).st_size  # A debugger prints too.


def call_auditor(audit: Any, case: list[int], guesses: list[int]) -> list[str]:
    """Hands it a generator of the case's guesses. Each note is a letter, and then a value."""
    starts: list[list[str]] = []

    def guess_generator(min_value: int, max_value: int) -> Any:
        seen = [f"A({as_written(min_value)}, {as_written(max_value)})"]
        starts.append(seen)
        for guess in guesses:
            seen.append("R" + as_written((yield guess)))

    before = output_size()
    returned = audit(guess_generator, *case)
    notes = ["P"] if output_size() > before else []
    notes += [f"S{len(starts)}", *starts[0]] if starts else []
    if issubclass(type(returned), list):
        items = list.__getitem__(returned, slice(2 * len(guesses) + 10))
        return notes + ["I" + as_written(item) for item in items]
    return [*notes, "V" + as_written(returned)]


def play_auditor(audit: Any) -> NoReturn:
    """Calls it twice, as a test file would, so that what it keeps between calls shows."""
    *case, count = memoryview(receive(32)).cast("q")
    guesses = memoryview(receive(8 * count) if count else b"").cast("q").tolist()
    for _ in range(2):
        for note in call_auditor(audit, case, guesses):
            send(NOTE, note[:200].encode(errors="backslashreplace"))
        send(FINISHED, b"")
        receive(8)
    wait_for_the_end()


PLAY: Callable[[Any], NoReturn] = globals().get(f"play_{ROLE}", play_solver)


def cure(error: BaseException, source: str) -> str:
    """For an error that the confinement has caused, in the line `source`."""
    if ARGUMENTS or DEBUG_FILE:
        return ""
    who = "A referee" if ROLE == "referee" else "A player"
    if not IS_PROGRAM and (isinstance(error, EOFError) or "stdin" in source):
        return "Nobody types during a game; take out `input()`, and any other read of stdin"
    refusals = errno.EPERM, errno.ENOENT, errno.EACCES, errno.ENOSYS
    if not isinstance(error, OSError) or error.errno not in refusals:
        return ""
    if "rlimit" in source:
        return "Take out `setrlimit`; recursion may already go as deep as the memory limit allows"
    if error.filename == os.devnull:
        return f"{who} cannot open files, not even os.devnull; use `io.StringIO()` in its place"
    if error.filename is not None:
        return f"{who} cannot open files; put the data in its source, and print any log"
    return f"{who} cannot use files, the network or other processes; do the work in memory"


def report(error: BaseException, file_name: str, lines: list[str]) -> tuple[bytes, str]:
    """Prints the contestant's own frames, and returns the last frame for the judge.

    The `traceback` module takes longer than a game.
    """
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # Python wraps one that leaves a generator, outside its frame.
    frames, step = [], error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == file_name:
            frames.append((step.tb_lineno or 0, step.tb_frame.f_code.co_name))
        step = step.tb_next
    if TRACE_DEPTH:
        innermost = frames[-100:] if isinstance(error, RecursionError) else []
        return CRASHED, " ".join(str(number) for number, _ in innermost)
    text, source = "Traceback (most recent call last):\n", ""
    if len(frames) > SHOWN_FRAMES:
        text += f"  [{len(frames) - SHOWN_FRAMES} earlier calls]\n"
    for number, name in frames[-SHOWN_FRAMES:]:
        source = "".join(lines[number - 1 : number]).strip()
        text += f'  File "{file_name}", line {number}, in {name}\n    {source}\n'
    summary = f"{type(error).__name__}: {error}".rstrip(": ")
    flush(stdout)
    flush(sys.stdout)
    try:
        write(2, f"{text}{summary}\n".encode(errors="backslashreplace"))
    except OSError:
        pass
    place = f" at {file_name}:{frames[-1][0]}" if frames else ""
    if isinstance(error, SystemExit):
        return CRASHED, f"called exit({error.code or 0!r}){place}; return instead"
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY, f"raised {summary}{place}"
    advice = cure(error, source)
    return CRASHED, f"raised {summary}{place}{'. ' if advice else ''}{advice}"


def load() -> Any:
    """The source's lines, and its code."""
    if DEBUG_FILE:
        with open(DEBUG_FILE, encoding="utf-8") as file:
            source = file.read()
        return source.split("\n"), compile(source, DEBUG_FILE, "exec", dont_inherit=True)
    program = os.open(f"/proc/self/fd/{CODE}", os.O_RDONLY)
    loaded = marshal.loads(read(program, os.fstat(program).st_size))
    os.close(program)
    return loaded


def play(module: ModuleType, lines: list[str], code: CodeType) -> NoReturn:
    send(READY, time.process_time_ns().to_bytes(8, "little"))
    try:
        module.__file__ = code.co_filename
        if IS_PROGRAM:
            run_program(module, lines, code)
        exec(code, module.__dict__)
        PLAY(entry_point(module.__dict__))
    except BaseException as error:
        end(*report(error, code.co_filename, lines))


def run_program(module: ModuleType, lines: list[str], code: CodeType) -> NoReturn:
    """Runs a script, and ends as the interpreter would, without the work of tidying up."""

    def report_for_a_thread(failure: Any) -> None:
        if not isinstance(failure.exc_value, SystemExit):
            tag, text = report(failure.exc_value, code.co_filename, lines)
            send(tag, text.encode(errors="backslashreplace"))

    if "threading" in sys.modules:
        vars(sys.modules["threading"]).update(excepthook=report_for_a_thread)
    if ARGUMENTS:
        sys.argv[:], module.__file__ = ARGUMENTS, ARGUMENTS[0]
        sys.path.insert(0, os.path.dirname(ARGUMENTS[0]))
        if "random" in sys.modules:  # Players know the fixed seed, so a tool must not have it.
            sys.modules["random"].seed()
    status = 0
    try:
        exec(code, module.__dict__)
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            status = leaving.code & 0xFF
        elif leaving.code is not None:
            print(leaving.code, file=sys.stderr)
            status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    flush(sys.stdout)
    # A file that the script opened on its stdout flushes as it goes. The last name goes first, so
    # that a `__del__` still finds the imports.
    while module.__dict__:
        module.__dict__.popitem()
    flush(sys.stdout)
    flush(stdout)
    if opens_files:  # A class or another module may still hold one.
        flush_every_file()
    os._exit(status)


def break_on_the_terminal() -> None:
    """A program's stdin and stdout are the game's, so the debugger gets the user's own."""
    import pdb

    commands = open(REPLIES, closefd=False)
    pdb.Pdb(stdin=commands, stdout=sys.stderr).set_trace(sys._getframe(1))


def words(*values: int) -> ctypes.Array[ctypes.c_size_t]:
    """A C struct of pointers and sizes."""
    return (ctypes.c_size_t * len(values))(*values)


def declare_stack() -> None:
    """Python 3.14 looks for its stack in /proc, and without that takes it to be 4 MB."""
    api, limit = ctypes.pythonapi, words(0, 0)
    if hasattr(api, "PyUnstable_ThreadState_SetStackProtection"):
        libc.getrlimit(RLIMIT_STACK, limit)
        top, size = ctypes.c_size_t.in_dll(libc, "__libc_stack_end").value, limit[0]
        api.PyThreadState_Get.restype = ctypes.c_size_t
        arguments = api.PyThreadState_Get(), top - size, size
        api.PyUnstable_ThreadState_SetStackProtection(*map(ctypes.c_size_t, arguments))


def keep_maps_private() -> None:
    """Shared memory is refused. To a process that cannot fork, private memory is the same."""
    import mmap

    class Map(mmap.mmap):
        def __new__(
            cls,
            fileno: int,
            length: int,
            flags: int = mmap.MAP_SHARED,
            prot: int = mmap.PROT_READ | mmap.PROT_WRITE,
            access: int = mmap.ACCESS_DEFAULT,
            offset: int = 0,
            **more: Any,
        ) -> Any:
            flags = flags & ~mmap.MAP_SHARED | mmap.MAP_PRIVATE
            prot = mmap.PROT_READ if access == mmap.ACCESS_READ else prot
            create: Any = super().__new__
            return create(cls, fileno, length, flags, prot, offset=offset, **more)

    vars(mmap).update(mmap=Map)


def install(filter_in_hex: str, flags: int) -> int:
    code = ctypes.create_string_buffer(bytes.fromhex(filter_in_hex))
    program = words(len(code) // 8, ctypes.addressof(code))
    result: int = syscall(SYS_SECCOMP, SECCOMP_SET_MODE_FILTER, flags, program)
    if result < 0:
        os._exit(3)
    return result


def set_up_the_gate(vector: ctypes.Array[ctypes.c_size_t]) -> None:
    """Hands the judge the gate's listener, with the one byte that `vector` describes."""
    global branches
    if prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0):
        os._exit(3)
    listener = install(GATE, GATE_FLAGS)
    rights = words(20, SOCKET_RIGHTS, listener)
    message = words(0, 0, ctypes.addressof(vector), 1, ctypes.addressof(rights), 24, 0)
    if libc.sendmsg(REPLIES, message, 0) < 0:
        os._exit(3)
    install(AFTER_THE_GATE, 0)
    os.close(listener)
    branches = True


def prepare() -> ModuleType:
    # The judge can see which call a program waits in only if it is dumpable.
    prctl(PR_SET_DUMPABLE, int(IS_PROGRAM or bool(DEBUG_FILE)), 0, 0, 0)
    del sys.path[0], sys.argv[1:]
    for name in PRELOAD:
        __import__(name)
    stdout.reconfigure(  # type: ignore[union-attr]
        line_buffering=not IS_PROGRAM, errors="backslashreplace"
    )
    errors = io.FileIO(2, "w", closefd=False)  # With no buffer, it needs no flush.
    sys.stderr = io.TextIOWrapper(errors, errors="backslashreplace", write_through=True)
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # `site` would add these.
    sys.setrecursionlimit(2**30)  # The memory limit is the limit.
    if TRACE_DEPTH or DEBUG_FILE:  # With no memory limit, something must end an endless one.
        sys.setrecursionlimit(TRACE_DEPTH or DEBUG_DEPTH)
        vars(sys).update(setrecursionlimit=lambda limit: None)
    declare_stack()
    _thread.stack_size(8 << 20)
    _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)  # The output limit must stop the player.
    if "random" in sys.modules:  # It is preloaded for any source that so much as mentions it.
        sys.modules["random"].seed(SEED)
    if "mmap" in sys.modules:
        keep_maps_private()
    name = "__main__" if IS_PROGRAM else "player"
    module = sys.modules[name] = ModuleType(name)
    if IS_PROGRAM:
        vars(module).update(__builtins__=builtins)  # Only a script gets the module, and no dict.
    if IS_PROGRAM and DEBUG_FILE:
        sys.breakpointhook = break_on_the_terminal
    if GENERATORS:  # The auditor exercise's sample imports these two.
        sys.modules.update(source=module, generators=ModuleType("generators"))
        exec(compile(GENERATORS, "generators.py", "exec"), vars(sys.modules["generators"]))
    return module


def rehearse() -> None:
    """Fills the interpreter's caches for what every game runs, with no channel behind it."""
    channel = {"write": write, "read": read}
    globals().update(write=lambda _, frame: 0, read=lambda _, size: bytes(size))
    for _ in range(60):  # Python specializes code that has run some dozens of times.
        game, module = Game(), ModuleType("rehearsal")
        game.check_number(game.min)
        send(READY, time.process_time_ns().to_bytes(8, "little"))
        send(ANSWER, f"{game.max} {game.kind}".encode(errors="backslashreplace"))
        module.__file__ = ""
        exec((lambda: None).__code__, module.__dict__)
        os.dup2(0, 0)
    globals().update(channel)


def serve() -> None:
    global opens_files
    module, launcher = prepare(), os.getpid()
    byte, descriptors = ctypes.create_string_buffer(1), ctypes.create_string_buffer(40)
    vector = words(ctypes.addressof(byte), 1)
    request = words(0, 0, ctypes.addressof(vector), 1, ctypes.addressof(descriptors), 40, 0)
    # The status never becomes a Python object, which could outlive its game.
    status = ctypes.create_string_buffer(int(_exit_size))
    status_code = ctypes.byref(status, int(_usage_size))
    code = bytearray.fromhex(FILTER.replace("PID", "00000000"))
    own_pid = memoryview(code)[FILTER.find("PID") // 2 :][:4].cast("I")
    instructions = (ctypes.c_char * len(code)).from_buffer(code)
    program = words(len(code) // 8, ctypes.addressof(instructions))
    fork, wait4, recvmsg = libc.fork, libc.wait4, libc.recvmsg
    getpid, getppid, dup2, close = os.getpid, os.getppid, os.dup2, os.close
    submission = None

    while recvmsg(CONTROL, request, 0) > 0:
        if submission is None:
            submission = load()
            source = "".join(submission[0])
            opens_files = bool(ARGUMENTS) or "open(" in source or "io." in source
            gc.collect()
            rehearse()
            gc.freeze()
        # With one thread there is nothing for `os.fork` to repair, and it would reseed `random`.
        player = fork()
        if player == 0:
            pid = getpid()
            if prctl(PR_SET_PDEATHSIG, 9, 0, 0, 0) or getppid() != launcher:
                os._exit(3)
            is_for_branching = byte.raw == FOR_BRANCHING
            if FILTER and not is_for_branching:
                own_pid[0] = pid
                if prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0):
                    write(2, b"cannot confine the player")
                    os._exit(3)
            if IS_PROGRAM:
                dup2(REPLIES, 0)
                dup2(PROGRAM_STDOUT, 1)
                close(REPLIES)
                close(PROGRAM_STDOUT)
            else:
                dup2(OUTPUT, 1)
            dup2(OUTPUT, 2)
            close(OUTPUT)
            send(CONFINED, pid.to_bytes(8, "little"))
            if is_for_branching:
                set_up_the_gate(vector)
            play(module, *submission)
        if player < 0:
            write(2, b"cannot fork")
            break
        os.closerange(MOVES, PROGRAM_STDOUT + 1)
        asked = 0
        while asked != player:
            asked = int.from_bytes(read(CONTROL, 4), "little")
            if not asked or wait4(asked, status_code, 0, status) < 0:
                return
            write(CONTROL, status)
            ctypes.memset(status, 0, len(status))
        os.set_blocking(0, True)  # Or this flag could carry a note to the next game.


if DEBUG_FILE:
    play(prepare(), *load())
serve()
