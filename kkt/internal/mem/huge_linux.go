package mem

import "syscall"

// adviseHuge asks for huge pages on all those that the range touches. The advice
// changes no contents, and a refusal only costs speed.
func adviseHuge(address, size uintptr) {
	const page = 2 << 20
	from, to := address&^(page-1), (address+size+page-1)&^(page-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, syscall.MADV_HUGEPAGE)
}
