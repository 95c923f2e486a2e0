"""Structures of PJSIP's C interface. Each repeats its header in 2.17 as far as the last field in use."""

# ruff: noqa: N801 (PJSIP names the structures)

import ctypes
from ctypes import CFUNCTYPE, POINTER, Structure, c_char, c_int, c_long, c_uint32, c_void_p
from typing import Self

import pjsua2 as pj

library = ctypes.CDLL(pj._pjsua2.__file__)

pj_sockaddr = c_uint32 * 7


class pj_str(Structure):
    _fields_ = [("ptr", POINTER(c_char)), ("slen", c_long)]

    @classmethod
    def of(cls, text: str) -> Self:
        data = ctypes.create_string_buffer(text.encode())
        return cls(ctypes.cast(data, POINTER(c_char)), len(data) - 1)  # which keeps `data` alive

    def __str__(self) -> str:
        return ctypes.string_at(self.ptr, self.slen).decode(errors="replace") if self.slen else ""


class pjsip_host_port(Structure):
    _fields_ = [("host", pj_str), ("port", c_int)]


class pjsip_host_info(Structure):
    _fields_ = [("flag", c_int), ("type", c_int), ("addr", pjsip_host_port)]


class pjsip_transport_key(Structure):
    _fields_ = [("type", c_long), ("rem_addr", pj_sockaddr)]


class pjsip_transport(Structure):
    _fields_ = [
        ("obj_name", c_char * 32),
        ("pool_and_locks", c_void_p * 4),
        ("states", c_int * 3),
        ("key", pjsip_transport_key),
        ("type_name", c_void_p),
        ("flag", c_int),
        ("info", c_void_p),
        ("addr_len", c_int),
        ("local_addr", pj_sockaddr),
        ("has_addr_name", c_int),
        ("local_name", pjsip_host_port),
        ("remote_name", pjsip_host_port),
        ("dir", c_int),
    ]


class pjsip_tpselector(Structure):
    _fields_ = [("type", c_int), ("disable_connection_reuse", c_int), ("transport", c_void_p)]


class pjsip_rx_data(Structure):
    _fields_ = [
        ("pool", c_void_p),
        ("transport", POINTER(pjsip_transport)),
        ("tp_data", c_void_p),
        ("op_key", c_void_p * 35),
        ("timestamp", c_long * 2),
        ("packet", c_char * 4000),
        ("zero", c_int),
        ("len", c_long),
        ("src_addr", pj_sockaddr),
        ("src_addr_len", c_int),
        ("src_name", c_char * 46),
        ("src_port", c_int),
        ("msg_buf", c_void_p),
        ("msg_len", c_int),
    ]


class pjsip_server_addresses(Structure):
    """The count, and then the fields of the first entry."""

    _fields_ = [
        ("count", c_int),
        ("name", pj_str),
        ("type", c_int),
        ("priority", c_int),
        ("weight", c_int),
        ("addr", pj_sockaddr),
        ("addr_len", c_int),
        ("other_entries", c_char * 64 * 31),  # PJSIP copies the whole array
    ]


OnMessage = CFUNCTYPE(c_int, POINTER(pjsip_rx_data))
_OnResolved = CFUNCTYPE(None, c_int, c_void_p, POINTER(pjsip_server_addresses))
Resolve = CFUNCTYPE(None, c_void_p, c_void_p, POINTER(pjsip_host_info), c_void_p, _OnResolved)


class pjsip_module(Structure):
    _fields_ = [
        ("links", c_void_p * 2),
        ("name", pj_str),
        ("id", c_int),
        ("priority", c_int),
        ("lifecycle", c_void_p * 4),
        ("on_rx_request", OnMessage),
        ("on_rx_response", OnMessage),
        ("other_hooks", c_void_p * 3),
    ]


class pjsip_ext_resolver(Structure):
    _fields_ = [("resolve", Resolve)]
