"""Tests of the display of a network in scripts, against lines from MATLAB's saved outputs."""

import pytest

import nnclone
from nnclone.mscript.execution.sections import collect_script_values


def display(source, capsys):
    collect_script_values(source)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "net = patternnet(3, 'trainlm')",
            """
    Neural Network

              name: 'Pattern Recognition Neural Network'
          userdata: (your custom info)

    dimensions:

         numInputs: 1
...
 numFeedbackDelays: 0
...
      layerConnect: [0 0; 1 0]
...
            output: Equivalent to outputs{2}

            inputs: {1x1 cell array of 1 input}
...
            biases: {2x1 cell array of 2 biases}
...
        adaptParam: (none)
...
          plotFcns: {'plotperform', 'plottrainstate', 'ploterrhist',
                    'plotconfusion', 'plotroc'}
        plotParams: {1x5 cell array of 5 params}
          trainFcn: 'trainlm'
        trainParam: .showWindow, .showCommandLine, .show, .epochs,
                    .time, .goal, .min_grad, .max_fail, .mu, .mu_dec,
                    .mu_inc, .mu_max
...
                LW: {2x2 cell} containing 1 layer weight matrix
                 b: {2x1 cell} containing 2 bias vectors
""",
        ),
        (
            "net = network",
            """
       biasConnect: []
...
            inputs: {0x1 cell array of 0 inputs}
            layers: {0x1 cell array of 0 layers}
           outputs: {1x0 cell array of 0 outputs}
...
          plotFcns: {}
        plotParams: {1x0 cell array of 0 params}
          trainFcn: (none)
...
                IW: {0x0 cell} containing 0 input weight matrices
""",
        ),
        (
            "net = newp([0 2], 1), net.inputWeights{1, 1}",
            """
      inputConnect: true
      layerConnect: false
...
    Neural Network Weight

            delays: 0
           initFcn: 'initzero'
      initSettings: (none)
             learn: true
          learnFcn: 'learnp'
        learnParam: (none)
              size: [1 1]
""",
        ),
        (
            "net = feedforwardnet; disp(net.layers{1})",
            """
         positions: []
             range: [10x2 double]
              size: 10
       topologyFcn: (none)
       transferFcn: 'tansig'
     transferParam: (none)
""",
        ),
    ],
)
def test_listing_has_matlabs_lines(source, expected, capsys):
    actual = display(source, capsys).replace("\n \n", "\n\n")
    for excerpt in expected.split("\n..."):
        assert excerpt in actual


@pytest.mark.parametrize(
    "network",
    ["narxnet", "closeloop(narxnet)", "selforgmap", "lvqnet", "newrbe(1:3, 1:3)", "network(2, 5)"],
)
def test_every_component_displays(network, capsys):
    source = f"""net = {network}
        parts = [net.inputs(:); net.layers(:); net.outputs(:); net.biases(:); net.layerWeights(:)];
        cellfun(@disp, parts); disp(sum(~cellfun(@isempty, parts)))"""
    output = display(source, capsys)
    assert output.count("userdata: (your custom info)") == 1 + int(output.split()[-1])


def test_feedback_delays_exclude_forward_connections():
    assert nnclone.closeloop(nnclone.narxnet([1, 2], [1, 2, 3])).numFeedbackDelays == 3
    assert nnclone.distdelaynet([[0, 1], [0, 4]], 3).numFeedbackDelays == 0
