local M = {}

---The state of a spec for a status line, such as `✓ 4 hold`. It is empty for other buffers.
---@param bufnr? integer The current buffer by default.
---@return string
function M.status(bufnr)
  local status = vim.b[bufnr or 0].gainsay_status
  return status and status.text or ''
end

return M
