# shellcheck shell=bash
# Sourced by the scripts that check the report: installs Node.js and the packages of tests/page.

# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"

page_tests=$root/tests/page

install_page_tools() {
    install_missing 'nodejs program node' 'npm program npm'
    local installed=$page_tests/node_modules/.installed-lock.json
    if ! cmp --silent "$page_tests/package-lock.json" "$installed"; then
        say "Installing the packages of tests/page ..."
        (cd "$page_tests" && quietly npm ci --ignore-scripts --no-audit --no-fund) ||
            die "npm ci failed."
        cp "$page_tests/package-lock.json" "$installed"
    fi
}
