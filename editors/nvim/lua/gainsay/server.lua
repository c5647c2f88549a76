-- The way to the language server.

local M = {}

---@param message string
---@param level? integer
function M.tell(message, level)
  vim.notify('Gainsay: ' .. message, level or vim.log.levels.WARN)
end

---@param bufnr integer
---@return vim.lsp.Client?
function M.client(bufnr)
  return vim.lsp.get_clients({ bufnr = bufnr, name = 'gainsay' })[1]
end

---Unlike `vim.uri_to_bufnr`, this creates no buffer, and finds one without a name.
---@param uri string
---@param client_id integer
---@return integer?
function M.buffer_of(uri, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    if vim.uri_to_fname(vim.uri_from_bufnr(bufnr)) == vim.uri_to_fname(uri) then
      return bufnr
    end
  end
end

---The configured program, unless the configuration starts the server by a function.
---@return string?
function M.program()
  local cmd = vim.lsp.config.gainsay.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---Neovim itself only writes this to its log.
function M.warn_if_missing()
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    local message = 'Gainsay: `%s` was not found; see :checkhealth gainsay'
    vim.notify_once(message:format(program), vim.log.levels.WARN)
  end
end

---Runs one of the server's commands on a buffer, and tells the user of a refusal.
---@param bufnr integer
---@param name string
---@param argument? table
---@param on_result? fun(result: any)
function M.run(bufnr, name, argument, on_result)
  local client = M.client(bufnr)
  if not client then
    return M.tell('no server is attached to this buffer; see :checkhealth gainsay')
  end
  argument = vim.tbl_extend('keep', { uri = vim.uri_from_bufnr(bufnr) }, argument or {})
  local params = { command = 'gainsay.' .. name, arguments = { argument } }
  client:request('workspace/executeCommand', params, function(refusal, result)
    if refusal then
      M.tell(refusal.message)
    elseif on_result then
      on_result(result)
    end
  end, bufnr)
end

---The line and the byte column of a range's start, both from 0.
---@param bufnr integer
---@param range lsp.Range
---@return integer line
---@return integer column
function M.place(bufnr, range)
  local line = math.min(range.start.line, vim.api.nvim_buf_line_count(bufnr) - 1)
  local text = vim.api.nvim_buf_get_lines(bufnr, line, line + 1, true)[1]
  local client = M.client(bufnr)
  local encoding = client and client.offset_encoding or 'utf-8'
  return line, vim.str_byteindex(text, encoding, range.start.character, false)
end

return M
