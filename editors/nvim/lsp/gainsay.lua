---Neovim 0.11 reads JSON's null as nil, but 0.12 as `vim.NIL`.
---@param object table
---@return table
local function without_nulls(object)
  for key, value in pairs(object) do
    if value == vim.NIL then
      object[key] = nil
    elseif type(value) == 'table' then
      without_nulls(value)
    end
  end
  return object
end

---Makes the handler of a notification about one buffer.
---@param name string A function of `gainsay.buffer`.
---@return lsp.Handler
local function about_buffer(name)
  return function(_, params, context)
    local bufnr = require('gainsay.server').buffer_of(params.uri, context.client_id)
    if bufnr then
      require('gainsay.buffer')[name](bufnr, without_nulls(params))
    end
  end
end

---@type vim.lsp.Config
return {
  cmd = { require('gainsay.paths').program(), 'lsp' },
  filetypes = vim.tbl_keys(require('gainsay.languages')),
  init_options = { extensions = true },
  handlers = {
    ['textDocument/inlayHint'] = require('gainsay.hints').on_hints,
    ['gainsay/status'] = about_buffer('on_status'),
    ['gainsay/walk'] = about_buffer('on_walk'),
    ['gainsay/step'] = about_buffer('on_step'),
  },
  commands = {
    ['gainsay.choose'] = function(command, context)
      local argument = command.arguments[1] --[[@as { move: integer? }]]
      require('gainsay.commands').choose(context.bufnr, argument.move)
    end,
  },
}
