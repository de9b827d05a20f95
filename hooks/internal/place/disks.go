package place

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// diskPrefixes begin the names of block devices in /dev.
const diskPrefixes = "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ loop"

// IsDisk reports whether an absolute path names a block device.
func IsDisk(name string) bool {
	device, ok := strings.CutPrefix(name, "/dev/")
	return ok && list.Any(diskPrefixes, func(prefix string) bool { return strings.HasPrefix(device, prefix) })
}

// diskTool is a family of programs that can wipe a device among their arguments.
type diskTool struct {
	programs string
	// wipes lists arguments of which it needs one to wipe. With none listed, it always does.
	wipes string
	// harmless lists arguments, besides [onlyLooks], with which it changes nothing.
	harmless string
	// bareNames reports that it names a disk without /dev.
	bareNames bool
}

const onlyLooks = "--help --no-act --dry-run --list --dump"

var diskTools = [...]diskTool{
	{programs: "mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_hfs newfs_apfs blkdiscard pvcreate pvremove"},
	{programs: "wipefs", wipes: "-a -af -fa --all -o --offset", harmless: "-n"},
	{programs: "sgdisk", wipes: "-Z -z -o -d --zap --zap-all --clear --delete"},
	{programs: "parted", wipes: "mklabel mktable mkpart rm resizepart"},
	{programs: "fdisk sfdisk gdisk", harmless: "-l -d"},
	{programs: "cryptsetup", wipes: "luksFormat luksErase erase luksKillSlot"},
	{programs: "nvme", wipes: "format sanitize"},
	{programs: "hdparm", wipes: "--security-erase --security-erase-enhanced"},
	{programs: "badblocks", wipes: "-w -wsv -svw -wv"},
	{programs: "mdadm", wipes: "--zero-superblock --create"},
	{
		programs: "diskutil", bareNames: true,
		wipes: "eraseDisk eraseVolume partitionDisk reformat zeroDisk randomDisk secureErase " +
			"deleteContainer deleteVolume",
	},
}

// WipesDisk reports whether a command surely wipes a device. If not, doubtful
// holds the unknown arguments that it would wipe if they named one.
func WipesDisk(inv *shell.Invocation) (surely bool, doubtful []shell.Word) {
	program, _, _ := strings.Cut(inv.Program, ".") // mkfs.ext4
	i := slices.IndexFunc(diskTools[:], func(tool diskTool) bool { return list.Has(tool.programs, program) })
	if i < 0 || !diskTools[i].wipesWith(inv.Args) {
		return false, nil
	}
	for _, arg := range inv.Args {
		isDevice := strings.HasPrefix(arg.Text, "/dev/") && !IsTemporary(arg.Text)
		if isDevice || diskTools[i].bareNames && inv.Args[len(inv.Args)-1].Known {
			return true, nil
		}
		if !arg.Known && !inv.InTemp(arg) {
			doubtful = append(doubtful, arg)
		}
	}
	return false, doubtful
}

func (tool diskTool) wipesWith(args []shell.Word) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(args, func(w shell.Word) bool { return list.Has(words, w.Text) })
	}
	if has(onlyLooks) || has(tool.harmless) {
		return false
	}
	return tool.wipes == "" || has(tool.wipes)
}
