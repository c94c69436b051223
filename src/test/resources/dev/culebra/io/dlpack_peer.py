"""dlpack_peer.py LIBJVM JVM_OPTION...

Runs DlPackPeerTest.Child in a JVM inside this Python, and lets it run Python's code in turn.
"""

import ctypes
import os
import sys
import threading
import traceback
from ctypes import (
    CFUNCTYPE,
    POINTER,
    byref,
    c_bool,
    c_char_p,
    c_int,
    c_void_p,
    py_object,
)
from typing import Any

FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
get_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
set_name = ctypes.PYFUNCTYPE(c_int, py_object, c_char_p)(
    ("PyCapsule_SetName", ctypes.pythonapi)
)


class Exported:
    """A tensor of Culebra's, as from_dlpack wants it."""

    def __init__(self, address: int) -> None:
        self.address = address

    def __dlpack__(self, **_: Any) -> object:
        return new_capsule(self.address, FRESH, None)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = (c_int * 2).from_address(self.address + 40)
        return device[0], device[1]


def give(array: Any, stream: int = 0) -> int:
    """Returns the address of a tensor, whose deleter the caller must now call."""
    capsule = array.__dlpack__(max_version=(1, 0), stream=stream or None)
    address = get_pointer(capsule, FRESH)
    set_name(capsule, USED)
    return address


names: dict[str, Any] = {"Exported": Exported, "give": give}
answer = ctypes.create_string_buffer(1 << 16)


@CFUNCTYPE(c_void_p, c_char_p)
def evaluate(code: bytes) -> int:
    """Runs some lines, and answers with the value of the last."""
    *statements, last = code.decode().strip().split("\n")
    try:
        exec("\n".join(statements), names)  # noqa: S102
        answer.value = str(eval(last, names)).encode()
    except Exception:  # noqa: BLE001 - the test shows it
        answer.value = traceback.format_exc().encode()
    return ctypes.addressof(answer)


class JavaVMOption(ctypes.Structure):
    _fields_ = [("text", c_char_p), ("extra", c_void_p)]


class JavaVMInitArgs(ctypes.Structure):
    _fields_ = [
        ("version", c_int),
        ("count", c_int),
        ("options", POINTER(JavaVMOption)),
        ("lenient", c_bool),
    ]


def run_java() -> None:
    words = [
        *sys.argv[2:],
        f"-Dpython.evaluate={ctypes.cast(evaluate, c_void_p).value}",
    ]
    options = (JavaVMOption * len(words))(
        *(JavaVMOption(word.encode()) for word in words)
    )
    arguments = JavaVMInitArgs(0x10008, len(words), options, False)
    vm, env = c_void_p(), c_void_p()
    if ctypes.CDLL(sys.argv[1]).JNI_CreateJavaVM(
        byref(vm), byref(env), byref(arguments)
    ):
        os._exit(2)
    table = ctypes.cast(env, POINTER(POINTER(c_void_p)))[0]

    def jni(index: int, *values: Any) -> c_void_p:
        function = CFUNCTYPE(c_void_p, c_void_p, *(type(value) for value in values))(
            table[index]
        )
        return c_void_p(function(env, *values))

    find_class, exception_occurred, describe, static_method, call_static_void = (
        6,
        15,
        16,
        113,
        143,
    )
    child = jni(find_class, c_char_p(b"dev/culebra/io/DlPackPeerTest$Child"))
    run = jni(static_method, child, c_char_p(b"run"), c_char_p(b"()V"))
    jni(call_static_void, child, run, c_void_p())
    failed = bool(jni(exception_occurred))
    jni(describe)
    os._exit(int(failed))


# A JVM cannot guard the stack of a process's first thread.
threading.stack_size(16 << 20)
java = threading.Thread(target=run_java)
java.start()
java.join()
sys.exit(3)
