-- Keeps the lenses fresh, which neither Neovim 0.11 nor 0.12 does when a verdict comes late.

local server = require('gainsay.server')

local M = {}

local is_automatic = vim.lsp.codelens.enable ~= nil

---@param bufnr integer
function M.enable(bufnr)
  if is_automatic then
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  end
end

---@param bufnr integer
function M.refresh(bufnr)
  local client = server.client(bufnr)
  if not client then
    return
  elseif is_automatic then
    -- 0.12 keeps the spent timer of the last edit, and ignores requests to refresh while it has one.
    local all = require('vim.lsp._capability').all
    local provider = vim.tbl_get(all, 'codelens', 'active', bufnr)
    if provider and provider.reset_timer then
      provider:reset_timer()
    end
    vim.lsp.codelens.on_refresh(
      nil,
      nil,
      { client_id = client.id, method = 'workspace/codeLens/refresh' }
    )
  else
    -- `vim.lsp.codelens.refresh` does nothing while an earlier request is on its way.
    local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
    ---@diagnostic disable-next-line: deprecated
    client:request('textDocument/codeLens', params, vim.lsp.codelens.on_codelens, bufnr)
  end
end

return M
