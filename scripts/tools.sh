# shellcheck shell=bash
# Sourced by the other scripts and by .ci/run. Each need_*
# function puts a tool on PATH, and installs it first if it must.

# fixtures/testdata/judge holds the same two versions, for NeedPinned.
spirv_tools_version=2026.4
glslang_version=16.6
golangci_lint_version=2.12.2
# fixtures/testdata/driver looks for this version in the cache.
lavapipe_version=26.2

# Leaves out urfave/cli's Markdown library, which costs time at every start.
# shellcheck disable=SC2034 # the scripts that source this file use it
build_tags=urfave_cli_no_docs

tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/spirv-barrier

# Go's ./... leaves out what is under testdata.
# shellcheck disable=SC2034 # the scripts that source this file use it
packages=(./... ./fixtures/testdata/{driver,judge,programs,racers,shapes,skippers})

say() { printf '%s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null; }

# is_version TOOL VERSION: 16.6 matches 16.6.0, but neither 16.60 nor 116.6.
is_version() {
	local banner pattern="(^|[^0-9.])${2//./\\.}([^0-9]|\$)"
	banner=$("$1" --version 2>/dev/null) && [[ ${banner%%$'\n'*} =~ $pattern ]]
}

# conda_install FOLDER PACKAGE...: installs into the cache, once.
conda_install() {
	local prefix=$tool_cache/$1 client
	shift
	for client in micromamba mamba conda; do
		if [[ ! -e $prefix/.complete ]] && have "$client"; then
			say "Installing $* from conda-forge into $prefix"
			rm -rf "$prefix" # what an interrupted run left
			"$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 &&
				touch "$prefix/.complete"
		fi
	done
	[[ -e $prefix/.complete ]]
}

# from_conda FOLDER PACKAGE...: does that, and extends PATH.
from_conda() {
	conda_install "$@" && export PATH=$tool_cache/$1/bin:$tool_cache/$1/Library/bin:$PATH
}

have_spirv_tools() {
	have spirv-val && have spirv-as && have spirv-dis && have spirv-opt && { have glslang || have glslangValidator; }
}

as_root() {
	if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_install() {
	say "Installing $* with apt-get"
	as_root apt-get update >&2 || say "Going on with the package lists that apt-get has."
	as_root apt-get install --yes "$@" >&2 || say "apt-get failed."
}

need_spirv_tools() {
	if have_spirv_tools && is_version spirv-val "$spirv_tools_version" && is_version glslang "$glslang_version"; then
		return
	fi
	if from_conda "spirv-tools-$spirv_tools_version-glslang-$glslang_version" \
		"spirv-tools=$spirv_tools_version" "glslang=$glslang_version"; then
		return
	fi
	if ! have_spirv_tools; then
		if have apt-get; then
			apt_install spirv-tools glslang-tools
		elif have brew; then
			say "Installing spirv-tools and glslang with brew"
			brew install spirv-tools glslang >&2 || say "brew failed."
		fi
	fi
	if ! have_spirv_tools; then
		say "The tests need SPIRV-Tools and glslang. Put them on PATH, or install micromamba and run this again."
		return 1
	fi
	say "Using the system's SPIRV-Tools and glslang. Tests that need $spirv_tools_version and $glslang_version skip" \
		"on older ones; -v shows which."
}

have_lavapipe() {
	compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' >/dev/null &&
		[[ $(PATH=$PATH:/sbin ldconfig -p) == *libvulkan.so.1* ]]
}

# Without lavapipe the other tests can still run, so this never fails.
need_lavapipe() {
	if ! have_lavapipe && have apt-get; then
		apt_install mesa-vulkan-drivers libvulkan1
	fi
	have_lavapipe || say "Found no lavapipe. The tests that run shaders skip without it, or fail when CI=true."
}

# Nor does this. It leaves PATH alone, as the package brings SPIRV-Tools of another version.
need_pinned_lavapipe() {
	local package=mesa-lavapipe=$lavapipe_version
	if [[ $(uname -s) != Linux ]] || ! conda_install "lavapipe-$lavapipe_version" "$package"; then
		say "Found no lavapipe $lavapipe_version, which takes Linux and a conda client such as micromamba." \
			"The tests that need it skip, or fail when CI=true."
	fi
}

need_golangci_lint() {
	local folder=golangci-lint-$golangci_lint_version
	if is_version golangci-lint "$golangci_lint_version" || from_conda "$folder" "golangci-lint=$golangci_lint_version"; then
		return
	fi
	export PATH=$tool_cache/$folder-go:$PATH
	is_version golangci-lint "$golangci_lint_version" ||
		GOBIN=$tool_cache/$folder-go go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint_version"
}
