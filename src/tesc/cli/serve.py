"""`tesc serve`: one service."""

import argparse
import os
import signal
import threading
from collections.abc import Container
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING

from tesc_shared.errors import Unavailable
from tesc_shared.wire.settings import SERVICES, Settings, variable

if TYPE_CHECKING:
    from tesc_shared.wire.server import Service

_MODULES = {"transmitter": "tesc_transmitter", "channel": "tesc_channel_sim", "receiver": "tesc_receiver"}
_FOLDERS = {
    "state": "folder of results and trained bundles (default: the user's data folder)",
    "kb": "knowledge-base folder (default: trained bundles, then shipped ones)",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("service", choices=SERVICES)
    parser.add_argument("--check", action="store_true", help="start nothing; exit 0 if that service is healthy")
    parser.add_argument("--stop-with-stdin", action="store_true", help="drain and exit when standard input closes")
    add_settings(parser)


def add_settings(parser: argparse.ArgumentParser, omit: Container[str] = ()) -> None:
    """A flag for each setting."""
    group = parser.add_argument_group("settings", f"Each is also a variable: --tls-cert is {variable('tls_cert')}.")
    for name, help_ in _FOLDERS.items():
        group.add_argument(f"--{name}", metavar="DIR", help=help_)
    for setting in fields(Settings):
        if setting.name not in omit:
            default = f" (default: {setting.default})" if setting.default else ""
            metavar = "N" if setting.metadata["within"] else setting.name.rpartition("_")[2].upper()
            group.add_argument(
                f"--{setting.name.replace('_', '-')}", metavar=metavar, help=setting.metadata["help"] + default
            )


def run(args: argparse.Namespace) -> None:
    settings = Settings.read(vars(args))
    if args.check:
        from tesc.services import health_problem

        if problem := health_problem(settings.url(settings.ports(args.service)[0]), settings):
            raise Unavailable(problem)
        return
    os.environ.update({variable(name): getattr(args, name) for name in _FOLDERS if getattr(args, name)})
    # Read when numpy and torch load. By default each service would take every core, and all would crawl.
    os.environ.update({f"{library}_NUM_THREADS": str(settings.threads) for library in ("OMP", "MKL", "OPENBLAS")})
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # it reports every reconnection
    if args.stop_with_stdin:
        threading.Thread(target=_stop_with_stdin, daemon=True).start()

    from tesc_shared.wire.server import serve

    async def build(settings: Settings) -> "Service":
        service = await import_module(f"{_MODULES[args.service]}.service").build(settings)
        if args.service == "transmitter":
            from tesc.console import mount

            mount(service.app)
        return service

    serve(args.service, settings, build)


def _stop_with_stdin() -> None:
    """A pipe closes however its other end dies, even by SIGKILL."""
    while os.read(0, 4096):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
