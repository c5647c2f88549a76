-- The steps as a quickfix list. Moving in the list steps the walk, and stepping moves in the list.

local server = require('gainsay.server')

local M = {}

---The list of each buffer's walk, and the entry that the server knows to be selected.
---@type table<integer, { id: integer, index: integer }?>
local lists = {}

local group = vim.api.nvim_create_augroup('gainsay.quickfix', {})

---@param id integer 0 for the current list.
---@return { id: integer, idx: integer }
local function look_at(id)
  return vim.fn.getqflist({ id = id, idx = 0 })
end

---No event tells of `:cnext`, so this looks whenever Neovim is about to wait for a key.
local function follow_user()
  for bufnr, list in pairs(lists) do
    local index = look_at(list.id).idx
    if index > 0 and index ~= list.index then
      list.index = index
      server.run(bufnr, 'goto', { step = index - 1 })
    end
  end
end

---@param stepping gainsay.Stepping
---@param is_opened boolean Whether the list should become the current one.
function M.fill(stepping, is_opened)
  local bufnr, walk = stepping.bufnr, stepping.walk
  local items = {}
  for index, step in ipairs(walk.steps) do
    local line, column = -1, -1
    if step.range then
      line, column = server.place(bufnr, step.range)
    end
    local text = ('step %d · %s'):format(index - 1, step.text)
    items[index] = { bufnr = bufnr, lnum = line + 1, col = column + 1, text = text, valid = true }
  end

  local id = lists[bufnr] and lists[bufnr].id
  if not id or (is_opened and id ~= look_at(0).id) then
    vim.fn.setqflist({}, ' ', { nr = '$' })
    id = look_at(0).id
  end
  local title = ('%s%s: %s'):format(walk.stale and 'stale ' or '', walk.kind, walk.title)
  vim.fn.setqflist({}, 'r', { id = id, title = title, items = items })
  lists[bufnr] = { id = id, index = look_at(id).idx }
  vim.api.nvim_clear_autocmds({ group = group })
  vim.api.nvim_create_autocmd('SafeState', { group = group, callback = follow_user })
end

---@param stepping gainsay.Stepping
function M.select(stepping)
  local list = lists[stepping.bufnr]
  -- If the user has moved on meanwhile, the server is about to hear of it.
  if list and stepping.at.step and look_at(list.id).idx == list.index then
    list.index = stepping.at.step + 1
    vim.fn.setqflist({}, 'a', { id = list.id, idx = list.index })
  end
end

---@param bufnr integer
function M.close(bufnr)
  local list = lists[bufnr]
  if list then
    lists[bufnr] = nil
    vim.fn.setqflist({}, 'r', { id = list.id, items = {} })
  end
end

return M
