-- Breaks the pin in the open Dockerfile, applies the quick fix, and writes what it saw to the file "seen".
local function drive()
  local published = 0
  local client = vim.lsp.start_client({
    name = "lockcheck",
    cmd = { vim.env.LOCKCHECK, "lsp" },
    root_dir = vim.fn.getcwd(),
    handlers = {
      ["textDocument/publishDiagnostics"] = function(...)
        published = published + 1
        return vim.lsp.diagnostic.on_publish_diagnostics(...)
      end,
    },
  })
  vim.lsp.buf_attach_client(0, client)
  local function await(count)
    local arrived = vim.wait(60000, function() return published > 0 and #vim.diagnostic.get(0) == count end, 10)
    assert(arrived, "never saw " .. count .. " diagnostics: " .. vim.inspect(vim.diagnostic.get(0)))
  end

  await(0)
  vim.cmd("normal! f@D")
  await(1)
  local found = vim.diagnostic.get(0)[1]

  local params = vim.lsp.util.make_range_params(0, "utf-16")
  params.context = { diagnostics = {} }
  local actions = vim.lsp.buf_request_sync(0, "textDocument/codeAction", params, 60000)[client].result
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  await(0)

  local place = string.format("%s %d:%d-%d", found.code, found.lnum, found.col, found.end_col)
  vim.fn.writefile({ place, unpack(vim.api.nvim_buf_get_lines(0, 0, -1, true)) }, "seen")
end

local ok, err = pcall(drive)
if not ok then
  io.stderr:write(err)
end
vim.cmd(ok and "qall!" or "cquit")
