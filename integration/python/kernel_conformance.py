"""Jupyter's own test suite for kernels, and what else jupyter_client expects of one."""

import signal
import unittest
from typing import Any

import jupyter_kernel_test
from jupyter_client.manager import KernelManager

TIMEOUT = 60
ENDLESS = """WITH n AS (SELECT LEVEL i FROM dual CONNECT BY LEVEL <= 20000)
SELECT COUNT(*) FROM n a, n b, n c WHERE MOD(a.i * b.i, 7) + c.i < 0"""


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "lakebook"
    language_name = "sql"
    file_extension = ".sql"
    code_hello_world = "BEGIN DBMS_OUTPUT.PUT_LINE('hello, world'); END;"
    completion_samples = [{"text": "%create_e", "matches": ["%create_external"]}, {"text": "SELECT 1 FROM dua", "matches": ["dual"]}]
    complete_code_samples = ["SELECT 1 FROM dual", "%timing on", "BEGIN NULL; END;"]
    incomplete_code_samples = ["SELECT 'open", "SELECT (1 +", "BEGIN NULL;", "%ctas t"]
    code_generate_error = "SELECT nothing FROM dual"
    code_execute_result = [
        {"code": f"SELECT {n} + 1 AS n FROM dual", "result": f"     N\nNUMBER\n------\n     {n + 1}\n1 row"} for n in (1, 2, 3)
    ]
    code_display_data = [{"code": "%plot SELECT 'a' AS x, 1 AS y FROM dual", "mime": "image/png"}]
    code_history_pattern = "SELECT 2*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "%ctas"


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "lakebook"
    support_iopub_welcome = True


class Session(unittest.TestCase):
    transport = "tcp"

    def setUp(self) -> None:
        self.manager = KernelManager(kernel_name="lakebook", transport=self.transport)
        self.manager.start_kernel()
        self.addCleanup(self.manager.shutdown_kernel)
        self.client = self.manager.client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.client.wait_for_ready(TIMEOUT)

    def reply(self) -> dict[str, Any]:
        while (message := self.client.get_shell_msg(timeout=TIMEOUT))["msg_type"] != "execute_reply":
            pass
        return message["content"]

    def test_run_all_stops_at_an_error(self) -> None:
        for code in ("CREATE TABLE t AS SELECT 1 a FROM dual", "SELECT 1 / 0 FROM dual", "DROP TABLE t"):
            self.client.execute(code)
        self.assertEqual([self.reply()["status"] for _ in range(3)], ["ok", "error", "aborted"])
        self.client.execute("SELECT a FROM t")
        self.assertEqual(self.reply()["status"], "ok")

    def test_message_and_signal_both_interrupt(self) -> None:
        for interrupt in (self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT)):
            self.client.execute(ENDLESS)
            while self.client.get_iopub_msg(timeout=TIMEOUT)["msg_type"] != "display_data":  # The progress bar.
                pass
            interrupt()
            self.assertEqual(self.reply()["ename"], "ORA-01013")
        self.assertTrue(self.client.hb_channel.is_beating())

    def test_secret_is_asked_for_as_a_password(self) -> None:
        self.client.execute("%credential c --access-key key", allow_stdin=True)
        self.assertTrue(self.client.get_stdin_msg(timeout=TIMEOUT)["content"]["password"])
        self.client.input("secret")
        self.assertEqual(self.reply()["status"], "ok")


class SessionOverUnixSockets(Session):
    transport = "ipc"


if __name__ == "__main__":
    unittest.main()
