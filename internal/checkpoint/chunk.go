package checkpoint

const chunkSize = 2 << 20

// A chunker gathers lines into blobs of chunkSize or a little more. It splits a line only at twice that size.
type chunker struct {
	pending []byte
	write   func(chunk []byte)
}

func (c *chunker) addLine(line string) {
	for len(c.pending)+len(line) >= 2*chunkSize {
		room := 2*chunkSize - len(c.pending)
		c.pending = append(c.pending, line[:room]...)
		line = line[room:]
		c.flush()
	}
	c.pending = append(c.pending, line...)
	c.pending = append(c.pending, '\n')
	if len(c.pending) >= chunkSize {
		c.flush()
	}
}

func (c *chunker) flush() {
	if len(c.pending) > 0 {
		c.write(c.pending)
	}
	c.pending = c.pending[:0]
}
