"""The trusted side of the sandbox: choose a policy, and start and restart student processes."""
