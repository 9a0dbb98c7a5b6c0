"""Take away from a process everything that a student's code does not need."""

import ctypes
import errno
import os
import re
import resource
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any

MEMORY_MB = 400
FILE_MB = 20
OPEN_FILES = 64
MAPS = Path("/proc/self/maps")
NOBODY = 65534
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1

# Not among them: the network, processes, signals, ptrace, and changes to modes, owners or limits.
SYSCALLS = """
    access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2 dup3
    exit exit_group faccessat faccessat2 fdatasync fstat fsync ftruncate futex getcwd getdents64
    getegid geteuid getgid getpid getrandom getrusage gettid gettimeofday getuid lseek lstat
    madvise mbind mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat pause poll ppoll
    pread64 pselect6 pwrite64 read readlink readlinkat readv rename renameat restart_syscall rmdir
    rseq rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield select
    set_robust_list sigaltstack stat statx sysinfo time times uname unlink unlinkat write writev
    epoll_create1 epoll_ctl epoll_pwait epoll_wait getsockname recvfrom
""".split()  # noqa: SIM905


class Confinement(str, Enum):
    LANDLOCK = "landlock"
    """An allow-list of files, and seccomp."""
    OTHER_USER = "other-user"
    """Another user id, and seccomp. For root, in a container that holds one upload."""
    NONE = "none"


class NotConfined(OSError):
    """This machine cannot run students' code safely and fairly. It is never a student's fault."""


def has_landlock() -> bool:
    try:
        ctypes.CDLL("libseccomp.so.2")  # as pyseccomp needs, which is slow to import
        import landlock

        return landlock.landlock_abi_version() >= 1
    except (ImportError, OSError, RuntimeError, AttributeError, ValueError):
        return False


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def readable(libraries: list[Path]) -> Iterator[tuple[str | Path, bool]]:
    """Yield each path that may be read, and whether it is a folder. None holds the grader."""
    for entry in os.scandir(Path(os.__file__).parent):
        if "-packages" not in entry.name:
            yield entry.path, entry.is_dir()
    for path in [*libraries, *(Path(path) for path in sys.path if path.endswith("lib-dynload"))]:
        yield path, path.is_dir()
    for folder in set(re.findall(r" (/.*)/lib[^/]*\.so[^/\n]*$", MAPS.read_text(), re.MULTILINE)):
        for entry in os.scandir(folder):
            is_library = entry.name.startswith("lib") and ".so" in entry.name
            # Most links only give another name to a file beside them.
            if is_library and (not entry.is_symlink() or "/" in os.readlink(entry)):  # noqa: PTH115
                yield entry.path, False
    yield from ((path, False) for path in ("/etc/ld.so.cache", "/dev/urandom"))


def file_rules(scratch: Path, libraries: list[Path], *files: Path) -> Any:
    """Return Landlock's rules: read Python, `libraries` and `files`, and write in `scratch`."""
    from landlock import FSAccess, Ruleset

    rules, whole_folder = Ruleset(), FSAccess.READ_FILE | FSAccess.READ_DIR
    for path, is_folder in [*readable(libraries), *((file, False) for file in files)]:
        with suppress(FileNotFoundError, PermissionError):
            rules.allow(path, rules=whole_folder if is_folder else FSAccess.READ_FILE)
    for folder in {Path(os.__file__).parent, *(library.parent for library in libraries)}:
        rules.allow(folder, rules=FSAccess.READ_DIR)  # an import lists the folders on the path
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(scratch)
    return rules


def syscall_rules() -> Any:
    """Return seccomp's rules: any system call that they do not allow fails."""
    import fcntl
    import termios

    import pyseccomp as seccomp
    from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSCALLS:
        rules.add_rule(ALLOW, name)
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that threads fall back on clone
    rules.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    # asyncio wakes itself through a pair of sockets. Such a pair leads nowhere else.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    rules.add_rule(ALLOW, "sendto", Arg(4, EQ, 0))
    # Early Landlock lets a file be emptied by opening it read-only with O_TRUNC.
    for mask, flags in [(os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)]:
        rules.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, mask, flags))
    return rules


def become_nobody(scratch: Path) -> None:
    """Change user. Python may be in a folder closed to that user, so reach it by open handles."""
    homes = filter(os.path.isdir, sys.path)
    handles = {home: f"/proc/self/fd/{os.open(home, os.O_RDONLY)}" for home in homes}
    os.chown(scratch, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    searches = [vars(m)["__path__"] for m in sys.modules.values() if "__path__" in vars(m)]
    for home in sorted(handles, key=len, reverse=True):
        if not os.access(home, os.R_OK):
            for paths in [sys.path, *(s for s in searches if isinstance(s, list))]:
                paths[:] = [path.replace(home, handles[home], 1) for path in paths]


class Confiner:
    """Made once in the zygote, and applied in each of its forks."""

    def __init__(self, kind: Confinement, scratch: Path, libraries: list[Path]) -> None:
        self.kind, self.scratch, self.libraries = kind, scratch, libraries
        self.files = file_rules(scratch, libraries) if kind is Confinement.LANDLOCK else None
        self.syscalls = None if kind is Confinement.NONE else syscall_rules()

    def apply(self) -> None:
        os.chdir(self.scratch)
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: FILE_MB * 10**6}
        limits[resource.RLIMIT_NOFILE] = OPEN_FILES
        if sys.platform == "linux":
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            limits[resource.RLIMIT_AS] = pages * resource.getpagesize() + MEMORY_MB * 2**20
        for limit, most in limits.items():
            resource.setrlimit(limit, (most, most))
        if self.kind is Confinement.OTHER_USER:
            become_nobody(self.scratch)
        die_with_parent()  # after the change of user, which resets it
        if self.files and {library.stem for library in self.libraries} - {"numpy", "scipy"}:
            # Made again, since MAPS is another file in each process, and scikit-learn reads it.
            file_rules(self.scratch, self.libraries, MAPS).apply()
        elif self.files:
            self.files.apply()
        if self.syscalls:
            self.syscalls.load()
