"""A stub of the RPC entry point, whose requests exercise the worker client."""

import io
import os
import time
from datetime import date


def create_request_handler():
    return handle_request


def handle_request(request, payload, on_progress):
    match request.split():
        case ["echo"]:
            return type(payload).__name__, [] if payload is None else [payload, payload[::-1], b""]
        case ["spin"]:
            while not on_progress(0.5):
                time.sleep(0.03)  # The real entry point also throttles its reports.
            return "cancelled", []
        case ["step"]:
            return str(on_progress(0.25)), []
        case ["estimate"]:
            return str([on_progress(0.1, None), on_progress(0.2, 12.5)]), []
        case ["decode", encoding]:
            return payload.decode(encoding), []
        case ["import", name]:
            __import__(name)
            return name, []
        case ["use_deferred_modules"]:
            from datetime import datetime

            import numpy as np

            corner = (np.matrix([[1.0, 1.0], [0.0, 1.0]]) ** 2)[0, 1]
            values = np.linalg.eigh([[2.0, 1.0], [1.0, 2.0]])[0]
            return f"{corner:.1f} {values.round(6)} {datetime.strptime('2020-02-29', '%Y-%m-%d').day}", []
        case ["detect"]:
            import charset_normalizer

            return str(charset_normalizer.from_bytes(payload).best()), []
        case ["write"]:
            import xlsxwriter

            file = io.BytesIO()
            with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
                book.add_worksheet().write_row(0, 0, ["花", 1.5, date(2020, 2, 29)])
            return "", [file.getvalue()]
        case ["read"]:
            import python_calamine

            book = python_calamine.load_workbook(io.BytesIO(payload))
            return repr(book.get_sheet_by_index(0).to_python()), []
        case ["abort"]:
            os.abort()
    raise ValueError(request)
