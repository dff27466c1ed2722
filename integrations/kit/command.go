package kit

// These wrap a call so that it exits 0 and the user sees no error when onrecord is missing or
// crashes. Some agents block the tool call otherwise, and one ties approvals to the text.

// InShell wraps a call for sh.
func InShell(call string) string { return call + " 2>/dev/null || true" }

// InPowerShell wraps a call for PowerShell.
func InPowerShell(call string) string { return "try { " + call + " } catch {}; exit 0" }

// InEither wraps a call for an agent that runs one text in sh or in PowerShell,
// and that shows nothing of what a successful hook wrote to stderr.
func InEither(call string) string { return call + "; exit 0" }

// QuietlyInEither is InEither for an agent that does show it. exec silences sh. The trap, which sh
// never reaches, silences PowerShell for the whole text, and so also for its not knowing exec.
func QuietlyInEither(call string) string {
	return "exec 2>/dev/null; " + call + "; exit 0; trap { continue }"
}
