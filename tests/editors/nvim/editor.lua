-- A real Neovim with the plugin installed as a package. Tests type into it and read its screen.

local SECONDS = 90

local root = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h')
local server = vim.fn.fnamemodify(assert(vim.env.GAINSAY, 'GAINSAY must name the server'), ':p')

-- Stands in for a picker plugin, since the built-in prompt blocks the channel.
local INIT = [[
  vim.o.columns, vim.o.lines, vim.o.more, vim.o.cmdheight = 240, 90, false, 4
  vim.o.statusline = "%{v:lua.require'gainsay'.status()}"
  vim.ui.select = function(items, options, on_choice)
    _G.pick = function(text)
      for index, item in ipairs(items) do
        if options.format_item(item):find(text, 1, true) then
          _G.pick = nil
          on_choice(item, index)
          return true
        end
      end
    end
  end
]]

local Editor = {}
Editor.__index = Editor

function Editor.read(path)
  return table.concat(vim.fn.readfile(root .. '/' .. path), '\n') .. '\n'
end

---Options: `init` (more configuration), `env`, and `unbuilt` (no server in the plugin's folder).
function Editor.start(options)
  local home = vim.fn.tempname()
  local plugin = home .. '/data/nvim/site/pack/tests/start/gainsay'
  for _, folder in ipairs({ 'plugin', 'editors/nvim', 'grammar' }) do
    local parent = vim.fs.dirname(plugin .. '/' .. folder)
    vim.fn.mkdir(parent, 'p')
    assert(vim.system({ 'cp', '-R', root .. '/' .. folder, parent }):wait().code == 0, folder)
  end
  if not options.unbuilt then
    vim.fn.mkdir(plugin .. '/target/release', 'p')
    assert(vim.uv.fs_symlink(server, plugin .. '/target/release/gainsay'))
  end
  vim.fn.writefile(vim.split(INIT .. (options.init or ''), '\n'), home .. '/init.lua')

  local env = options.env or {}
  for _, kind in ipairs({ 'config', 'data', 'state', 'cache' }) do
    env['XDG_' .. kind:upper() .. '_HOME'] = home .. '/' .. kind
  end
  local command = { vim.v.progpath, '--embed', '--headless', '-n', '-u', 'init.lua' }
  local channel = vim.fn.jobstart(command, { rpc = true, cwd = home, env = env })
  return setmetatable({ channel = channel, home = home, plugin = plugin }, Editor)
end

function Editor:quit()
  vim.fn.jobstop(self.channel)
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, 'nvim_exec_lua', code, { ... })
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, 'nvim_input', keys)
end

function Editor:open(name, text)
  vim.fn.writefile(vim.split(text, '\n'), self.home .. '/' .. name, 'b')
  self:type(':edit ' .. name .. '<CR>')
end

function Editor:screen()
  return self:lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      rows[row] = table.concat(cells):gsub(' +$', '')
    end
    return table.concat(rows, '\n')
  ]])
end

function Editor:messages()
  return self:lua([[return vim.fn.execute('messages')]])
end

function Editor:wait(what, condition)
  if not vim.wait(SECONDS * 1000, condition, 25) then
    error(('never %s, on this screen:\n%s\n%s'):format(what, self:screen(), self:messages()), 0)
  end
end

function Editor:wait_lua(expression)
  self:wait(expression, function()
    return self:lua(('return not not (%s)'):format(expression))
  end)
end

function Editor:sees(text)
  self:wait('saw ' .. text, function()
    return self:screen():find(text, 1, true)
  end)
end

function Editor:stops_seeing(text)
  self:wait('stopped seeing ' .. text, function()
    return not self:screen():find(text, 1, true)
  end)
end

function Editor:is_told(text)
  self:wait('was told ' .. text, function()
    return self:messages():find(text, 1, true)
  end)
end

---Waits until the cursor in the first window is on a line with this text.
function Editor:lands_on(text)
  self:wait('landed on ' .. text, function()
    local code =
      [[return vim.api.nvim_win_call(vim.fn.win_getid(1), vim.api.nvim_get_current_line)]]
    return self:lua(code):find(text, 1, true)
  end)
end

function Editor:find(text)
  self:type('gg/\\V' .. text:gsub('<', '<lt>') .. '<CR>')
  self:wait_lua(('vim.api.nvim_get_current_line():find(%q, 1, true)'):format(text))
end

function Editor:pick(text)
  self:wait_lua(('_G.pick and _G.pick(%q)'):format(text))
end

function Editor:run_lens()
  self:type(':lua vim.lsp.codelens.run()<CR>')
end

return Editor
