-- The step window. There is one, and it shows the walk that was last opened or stepped.

local page = require('gainsay.page')
local server = require('gainsay.server')

local M = {}

local NAME = 'gainsay://steps'
local KEYS =
  { n = 'next', p = 'previous', a = 'another', s = 'simulate', e = 'evaluate', q = 'close' }
local HELP = '%#GainsayFaint# n next  p previous  ⏎ follow  q close  g? help%<'

local namespace = vim.api.nvim_create_namespace('gainsay.window')

for name, link in pairs({
  Counterexample = 'DiagnosticError',
  Witness = 'DiagnosticOk',
  Flaw = 'DiagnosticWarn',
  Simulation = 'DiagnosticInfo',
  Heading = 'Title',
  Faint = 'Comment',
  Changed = 'DiagnosticWarn',
  LookAlike = 'Special',
  Action = 'Function',
  StepLine = 'CursorLine',
}) do
  vim.api.nvim_set_hl(0, 'Gainsay' .. name, { link = link, default = true })
end

---@type { bufnr: integer, source: integer?, lines: gainsay.Line[] }?
local view

---The window of this tab page that shows a buffer, preferring the current one.
---@param bufnr integer
---@return integer?
function M.showing(bufnr)
  local winid = vim.api.nvim_get_current_buf() == bufnr and vim.fn.win_getid()
    or vim.fn.bufwinid(bufnr)
  return winid > 0 and winid or nil
end

---The buffer that commands are about: the spec, when they are given in the step window.
---@return integer
function M.subject()
  local bufnr = vim.api.nvim_get_current_buf()
  return view and view.bufnr == bufnr and view.source or bufnr
end

local function follow()
  local command = view and view.lines[vim.fn.line('.')].command
  if command then
    server.run(M.subject(), command[1], command[2])
  end
end

---So that `:quit` in the spec does not leave the step window behind on its own.
local function close_if_last()
  local winid = view and M.showing(view.bufnr)
  local splits = vim.tbl_filter(function(other)
    return vim.fn.win_gettype(other) ~= 'popup'
  end, vim.api.nvim_tabpage_list_wins(0))
  if winid and #splits == 2 and winid ~= vim.fn.win_getid() and vim.fn.win_gettype() ~= 'popup' then
    vim.api.nvim_win_close(winid, true)
  end
end

---@return integer
local function create_buffer()
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(bufnr, NAME)
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.bo[bufnr].undolevels = -1
  for key, name in pairs(KEYS) do
    vim.keymap.set('n', key, ('<Plug>(gainsay-%s)'):format(name), { buffer = bufnr, nowait = true })
  end
  vim.keymap.set(
    'n',
    '<CR>',
    follow,
    { buffer = bufnr, desc = 'Go to this step, or take this move' }
  )
  vim.keymap.set('n', 'g?', '<Cmd>help gainsay-window<CR>', { buffer = bufnr })
  local group = vim.api.nvim_create_augroup('gainsay.window', {})
  vim.api.nvim_create_autocmd('QuitPre', { group = group, callback = close_if_last })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = bufnr,
    callback = function()
      view = nil
    end,
  })
  return bufnr
end

---@param bufnr integer
local function split(bufnr)
  local is_wide = vim.o.columns >= 110
  local winid = vim.api.nvim_open_win(bufnr, false, {
    win = -1,
    split = is_wide and 'right' or 'below',
    width = is_wide and math.min(60, math.floor(vim.o.columns * 0.38)) or nil,
    height = not is_wide and math.floor(vim.o.lines * 0.4) or nil,
  })
  for option, value in pairs({
    number = false,
    relativenumber = false,
    list = false,
    spell = false,
    signcolumn = 'no',
    foldcolumn = '0',
    colorcolumn = '',
    wrap = true,
    linebreak = true,
    breakindent = true,
    breakindentopt = 'shift:2',
    fillchars = 'eob: ',
    winfixbuf = true,
    winfixwidth = true,
    winfixheight = true,
    winbar = HELP,
  }) do
    vim.wo[winid][0][option] = value
  end
end

---@param stepping gainsay.Stepping
function M.open(stepping)
  view = view or { bufnr = create_buffer(), source = stepping.bufnr, lines = {} }
  if not M.showing(view.bufnr) then
    split(view.bufnr)
    vim.bo[view.bufnr].filetype = 'gainsay'
  end
  M.update(stepping)
end

---@param stepping gainsay.Stepping
function M.update(stepping)
  if not view then
    return
  end
  local bufnr, lines = view.bufnr, page.lines(stepping)
  view.source, view.lines = stepping.bufnr, lines

  local texts, marks, cursor = {}, {}, nil
  for row, line in ipairs(lines) do
    local text = ''
    for _, chunk in ipairs(line.chunks) do
      local column = #text
      text = text .. chunk[1]:gsub('`', ''):gsub('%c', ' ')
      table.insert(marks, { row - 1, column, { end_col = #text, hl_group = chunk[2] } })
    end
    if line.is_current then
      table.insert(marks, { row - 1, 0, { line_hl_group = 'GainsayStepLine' } })
      cursor = row
    end
    texts[row] = text
  end

  vim.bo[bufnr].modifiable = true
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, texts)
  vim.bo[bufnr].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(bufnr, namespace, mark[1], mark[2], mark[3])
  end
  local winid = M.showing(bufnr)
  if winid and cursor then
    vim.api.nvim_win_set_cursor(winid, { cursor, 0 })
  end
end

---Closes the window if it shows the walk of this buffer.
---@param source integer
---@return boolean was_open
function M.close(source)
  if not view or view.source ~= source then
    return false
  end
  view.source = nil
  -- Later, because the source may be in the middle of being unloaded.
  vim.schedule(function()
    if view and not view.source then
      vim.api.nvim_buf_delete(view.bufnr, { force = true })
    end
  end)
  return true
end

return M
