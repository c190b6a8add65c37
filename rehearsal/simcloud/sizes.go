package simcloud

import (
	"regexp"
	"strconv"
	"strings"
)

// size is a machine type. localGiB is the larger of an Azure size's cache and temp disk, or -1 if not known.
type size struct{ cpu, memoryGiB, gpus, localGiB int }

var azureSizes = map[string]size{
	"b2s": {2, 4, 0, 30}, "b2ms": {2, 8, 0, 30}, "b4ms": {4, 16, 0, 32},
	"ds2_v2": {2, 7, 0, 86}, "ds3_v2": {4, 14, 0, 172}, "d2s_v3": {2, 8, 0, 50}, "d4s_v3": {4, 16, 0, 100},
	"d2s_v5": {2, 8, 0, 0}, "d4s_v5": {4, 16, 0, 0}, "d8s_v5": {8, 32, 0, 0}, "d16s_v5": {16, 64, 0, 0},
	"d2ds_v5": {2, 8, 0, 75}, "d4ds_v5": {4, 16, 0, 150}, "d8ds_v5": {8, 32, 0, 300}, "d16ds_v5": {16, 64, 0, 600},
	"e4ds_v5": {4, 32, 0, 150}, "f16s_v2": {16, 32, 0, 256},
	"nc4as_t4_v3": {4, 28, 1, 176}, "nc8as_t4_v3": {8, 56, 1, 352},
	"nc16as_t4_v3": {16, 110, 1, 352}, "nc64as_t4_v3": {64, 440, 4, 2816},
	"nc24ads_a100_v4": {24, 220, 1, 256}, "nc48ads_a100_v4": {48, 440, 2, -1}, "nc96ads_a100_v4": {96, 880, 4, -1},
	"nc40ads_h100_v5": {40, 320, 1, -1}, "nd96isr_h100_v5": {96, 1900, 8, -1},
}

// ovhFlavors holds vCPUs and GPUs. A flavor's name ends in its memory.
var ovhFlavors = map[string][2]int{
	"d2-4": {2, 0}, "d2-8": {4, 0}, "b2-7": {2, 0}, "b2-15": {4, 0}, "b2-30": {8, 0}, "b2-60": {16, 0},
	"b3-8": {2, 0}, "b3-16": {4, 0}, "b3-32": {8, 0}, "b3-64": {16, 0}, "b3-128": {32, 0},
	"c2-7": {2, 0}, "c3-4": {2, 0}, "c3-8": {4, 0}, "c3-16": {8, 0}, "c3-32": {16, 0},
	"r2-15": {2, 0}, "r2-30": {2, 0}, "r3-16": {2, 0}, "r3-32": {4, 0}, "r3-64": {8, 0},
	"t1-45": {8, 1}, "t1-le-45": {8, 1}, "t2-45": {15, 1}, "t2-le-45": {15, 1}, "rtx5000-28": {4, 1},
	"l4-90": {22, 1}, "l4-180": {45, 2}, "l40s-90": {15, 1}, "a100-180": {15, 1}, "h100-380": {30, 1}, "h100-760": {60, 2},
}

var (
	azureSizeName = regexp.MustCompile(`^standard_(([a-z]+)(\d+).*)$`)
	ovhFlavorName = regexp.MustCompile(`^([a-z][a-z0-9]*)(?:-[a-z0-9]+)*-(\d+)$`)
)

// azureSize guesses a size that the table lacks from its name, since a stale table must not stop a rehearsal.
func azureSize(name string) (size, bool) {
	parts := azureSizeName.FindStringSubmatch(strings.ToLower(name))
	if parts == nil {
		return size{}, false
	}
	if known, ok := azureSizes[parts[1]]; ok {
		return known, true
	}
	cpu, _ := strconv.Atoi(parts[3])
	guess := size{cpu: cpu, memoryGiB: 4 * cpu, localGiB: -1}
	if strings.HasPrefix(parts[2], "n") {
		guess.gpus = 1
	}
	return guess, true
}

// ovhFlavor guesses like azureSize.
func ovhFlavor(name string) (size, bool) {
	parts := ovhFlavorName.FindStringSubmatch(name)
	if parts == nil {
		return size{}, false
	}
	memory, _ := strconv.Atoi(parts[2])
	if known, ok := ovhFlavors[name]; ok {
		return size{cpu: known[0], memoryGiB: memory, gpus: known[1]}, true
	}
	guess := size{cpu: max(2, memory/4), memoryGiB: memory}
	if !oneOf(parts[1], "b2 b3 c2 c3 d2 i1 r2 r3") {
		guess.gpus = 1
	}
	return guess, true
}
