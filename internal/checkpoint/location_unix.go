//go:build unix

package checkpoint

import "golang.org/x/sys/unix"

// locate describes where the folder dir, which holds keyFile, lies.
func locate(dir, keyFile string) (location, error) {
	var folder, key unix.Stat_t
	if err := unix.Stat(dir, &folder); err != nil {
		return location{}, err
	}
	err := unix.Stat(keyFile, &key)
	return location{Path: dir, Device: widen(folder.Dev), Inode: folder.Ino, Changed: key.Ctim.Nano()}, err
}

// widen takes a device number, whose type differs between systems.
func widen[T int32 | uint32 | uint64](device T) uint64 { return uint64(device) }
