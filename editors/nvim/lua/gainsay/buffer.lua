-- What the server last said of each buffer, and the views that follow it.

local hints = require('gainsay.hints')
local lenses = require('gainsay.lenses')
local quickfix = require('gainsay.quickfix')
local server = require('gainsay.server')
local window = require('gainsay.window')

local M = {}

---@class gainsay.Stepping
---@field bufnr integer
---@field walk gainsay.Walk
---@field at? gainsay.Position

---The open walks, by buffer.
---@type table<integer, gainsay.Stepping?>
M.steppings = {}

local namespace = vim.api.nvim_create_namespace('gainsay.step')

---@param bufnr integer
---@param status? gainsay.Status
local function set_status(bufnr, status)
  vim.b[bufnr].gainsay_status = status
  vim.api.nvim_exec_autocmds(
    'User',
    { pattern = 'GainsayStatus', modeline = false, data = { buf = bufnr } }
  )
  vim.cmd.redrawstatus({ bang = true })
end

---Moves the cursor but not the focus, so that the step window's keys keep working.
---@param bufnr integer
---@param line integer
---@param column integer
local function reveal(bufnr, line, column)
  local winid = window.showing(bufnr)
  if winid then
    vim.api.nvim_win_set_cursor(winid, { line + 1, column })
    vim.api.nvim_win_call(winid, function()
      vim.fn.execute(line + 1 .. 'foldopen!', 'silent!')
      -- At the window's edge the lenses above the line, or its context, would be out of sight.
      local row = vim.fn.winline()
      if row <= 3 or row > vim.fn.winheight(0) - 3 then
        local view = { topline = math.max(1, line - math.floor(vim.fn.winheight(0) / 3)) }
        vim.fn.winrestview(view)
      end
    end)
  end
end

---@param bufnr integer
function M.attach(bufnr)
  lenses.enable(bufnr)
  vim.lsp.inlay_hint.enable(true, { bufnr = bufnr })
end

---@param bufnr integer
function M.detach(bufnr)
  M.on_walk(bufnr, {})
  set_status(bufnr, nil)
  hints.forget(bufnr)
end

---@param bufnr integer
---@param status gainsay.Status
function M.on_status(bufnr, status)
  set_status(bufnr, status)
  lenses.refresh(bufnr)
end

---@param bufnr integer
---@param params { walk: gainsay.Walk? }
function M.on_walk(bufnr, params)
  local before, walk = M.steppings[bufnr], params.walk
  if not walk then
    M.steppings[bufnr] = nil
    vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
    quickfix.close(bufnr)
    window.close(bufnr)
    return
  end
  local stepping = { bufnr = bufnr, walk = walk }
  M.steppings[bufnr] = stepping
  local is_opened = not before or before.walk.kind ~= walk.kind or before.walk.title ~= walk.title
  quickfix.fill(stepping, is_opened)
  if is_opened and vim.g.gainsay_window ~= false then
    window.open(stepping)
  end
end

---@param bufnr integer
---@param at gainsay.Position
function M.on_step(bufnr, at)
  local stepping = M.steppings[bufnr]
  if not stepping then
    return
  end
  stepping.at = at
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  if at.range then
    local line, column = server.place(bufnr, at.range)
    vim.api.nvim_buf_set_extmark(bufnr, namespace, line, 0, {
      line_hl_group = 'GainsayStepLine',
      sign_text = '▶',
      sign_hl_group = 'GainsayChanged',
    })
    if at.reveal then
      reveal(bufnr, line, column)
    end
  end
  quickfix.select(stepping)
  window.update(stepping)
end

return M
