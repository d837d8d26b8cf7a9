package report

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

type jsonSharedMemory struct {
	EntryPoint string `json:"entry_point"`
	Bytes      int64  `json:"bytes"`
	Complete   bool   `json:"complete"`
	Defaults   bool   `json:"defaults"`
}

func sharedMemoryJSON(s barrier.SharedMemory) jsonSharedMemory { return jsonSharedMemory(s) }

func (t *text) sharedMemory(s barrier.SharedMemory) {
	amount := fmt.Sprintf("%d bytes of shared memory", s.Bytes)
	if !s.Complete {
		amount = fmt.Sprintf("an unknown amount of shared memory, at least %d bytes", s.Bytes)
	}
	if s.Defaults {
		amount += ", with the defaults of specialization constants"
	}
	t.print(bold, t.module+":")
	t.line(" " + clip(s.EntryPoint) + " takes " + amount)
}
