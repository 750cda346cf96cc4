#!/bin/sh
# Fills a scratch folder with example data and serves its board. It uses the teamctl on PATH.
set -eu
plans=$(cd "$(dirname "$0")/plans" && pwd)
unset TEAMCTL_ROOT TEAMCTL_ROLE TEAMCTL_AGENT TEAMCTL_THREAD CODEX_THREAD_ID CLAUDE_CODE_SESSION_ID
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/example-shop/.teamctl"
cd "$scratch/example-shop"
printf '[checks]\ntest = "echo 12 passed"\n' >.teamctl/config.toml
{
    teamctl init
    teamctl plan "$plans/feature.json"
    teamctl plan "$plans/bug-fix.json"
    teamctl plan "$plans/refactor.json"
    teamctl report claim price-pin --as test --agent test-1
    teamctl report resolve price-pin@2 --result 'Added 12 tests' --run-checks --as test --agent test-1
    teamctl report verify price-pin@3 --pass --run-checks --as main
    teamctl report claim price-tax --as dev --agent dev-1
    teamctl report claim export-spec --as product --agent product-1
    teamctl report block export-spec@2 --reason 'Two formats fit' --ask 'CSV or TSV?' --as product --agent product-1
    teamctl report new '订单金额在中文环境下显示错误' --slug amount --priority critical --body '金额 **1,200.50** 显示为 1.2。' --as test --agent test-1
    teamctl report claim amount --as dev --agent dev-2
    teamctl report resolve amount@2 --result '按区域设置格式化金额' --run 'echo 3 passed' --evidence '手动检查了 5 个订单' --as dev --agent dev-2
} >/dev/null 2>&1
teamctl board "$@"
