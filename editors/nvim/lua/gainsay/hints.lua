-- Neovim draws inlay hints once for each version of the text, but ours also change with the step.

local M = {}

---@type table<integer, { version: integer, hints: lsp.InlayHint[]? }?>
local latest = {}

---@type lsp.Handler
function M.on_hints(failure, hints, context)
  local filter = { bufnr = context.bufnr }
  local is_wanted = vim.api.nvim_buf_is_loaded(filter.bufnr)
    and vim.lsp.inlay_hint.is_enabled(filter)
  if not is_wanted or failure then
    return
  end
  local before = latest[filter.bufnr]
  latest[filter.bufnr] = { version = context.version, hints = vim.deepcopy(hints) }
  if before and before.version == context.version and not vim.deep_equal(before.hints, hints) then
    -- This forgets what was drawn. It also asks again, but that answer is no news.
    vim.lsp.inlay_hint.enable(true, filter)
  end
  vim.lsp.handlers['textDocument/inlayHint'](nil, hints, context)
end

---@param bufnr integer
function M.forget(bufnr)
  latest[bufnr] = nil
end

return M
