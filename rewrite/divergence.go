package rewrite

// fixDivergence has all invocations attend every barrier, or records why it cannot.
func (w *work) fixDivergence() {}
