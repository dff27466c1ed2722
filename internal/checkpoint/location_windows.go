package checkpoint

import (
	"os"

	"golang.org/x/sys/windows"
)

// locate describes where the folder dir lies. Windows does not reuse a file's index, so that alone tells a copy.
func locate(dir, _ string) (location, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return location{}, err
	}
	defer folder.Close()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(folder.Fd()), &info)
	index := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	return location{Path: dir, Device: uint64(info.VolumeSerialNumber), Inode: index}, err
}
