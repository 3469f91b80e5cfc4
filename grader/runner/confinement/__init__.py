"""The fork server, and the restrictions that each student process puts on itself. Linux only."""
