-- Where the plugin finds the rest of its repository.

local M = {}

local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2)))

M.root = vim.fs.normalize(vim.fs.joinpath(vim.fs.dirname(this_file), '../../../..'))

---The server built in this repository, which is of the plugin's version, or else the one on `PATH`.
---@return string
function M.program()
  local built = vim.fs.joinpath(M.root, 'target/release/gainsay')
  return vim.fn.executable(built) == 1 and vim.fn.exepath(built) or 'gainsay'
end

return M
