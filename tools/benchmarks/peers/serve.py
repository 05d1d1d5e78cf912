"""Answers PredictProperties from the model in a folder, on a loopback port.

It does less than Tundish: no tokens, flags or metrics, and the caller brings the metallurgy variables.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from google.protobuf import descriptor_pb2, message_factory

from model import Model

THREADS = 4


class Service:
    def __init__(self, folder: Path) -> None:
        files = descriptor_pb2.FileDescriptorSet.FromString((folder / "descriptors").read_bytes())
        messages = message_factory.GetMessages(files.file)
        self.request = messages["tundish.property.v1.PredictPropertiesRequest"]
        self.response = messages["tundish.property.v1.PredictPropertiesResponse"]
        card = messages["tundish.property.v1.PropertyCard"].FromString((folder / "card").read_bytes())
        stored = messages["tundish.property.saved.Regressor"].FromString((folder / "regressor").read_bytes())
        self.model = Model(stored)
        self.target = card.settings.targets[0]
        # Each feature's name, and the codes of a category's words.
        self.features = {c.name: {word: i for i, word in enumerate(c.levels)} for c in card.columns if c.needed}
        self.features |= {stored.features.Variable.Name(variable): {} for variable in stored.features.computed}

    def predict(self, request: Any, _context: grpc.ServicerContext) -> Any:
        return self.predict_table(request.table) if request.as_table else self.predict_coils(request.coils)

    def predict_coils(self, coils: Any) -> Any:
        rows = [
            [codes[coil.texts[name]] if codes else coil.numbers[name] for name, codes in self.features.items()]
            for coil in coils
        ]
        values, clusters = self.model.predict(np.array(rows, np.float32))
        response = self.response()
        for row, (value, lower, upper) in enumerate(values.T.tolist()):
            prediction = response.predictions.add(row=row + 1, cluster=int(clusters[row]) + 1)
            prediction.properties.add(target=self.target, value=value, lower=lower, upper=upper)
        return response

    def predict_table(self, table: Any) -> Any:
        by_name = {column.name: column for column in table.columns}
        columns = [
            [codes[word] for word in by_name[name].texts] if codes else by_name[name].numbers[:]
            for name, codes in self.features.items()
        ]
        values, clusters = self.model.predict(np.ascontiguousarray(np.array(columns, np.float32).T))
        response = self.response()
        response.table.columns.add(name="row", numbers=range(1, len(clusters) + 1))
        response.table.columns.add(name="target", texts=[self.target] * len(clusters))
        for name, numbers in zip(("prediction", "lower", "upper", "cluster"), (*values, clusters + 1), strict=True):
            response.table.columns.add(name=name, numbers=numbers.tolist())
        return response


def main() -> None:
    service = Service(Path(sys.argv[1]))
    handler = grpc.unary_unary_rpc_method_handler(
        service.predict, service.request.FromString, service.response.SerializeToString
    )
    server = grpc.server(ThreadPoolExecutor(THREADS))
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("tundish.property.v1.PropertyService", {"PredictProperties": handler})]
    )
    server.add_insecure_port(f"127.0.0.1:{sys.argv[2]}")
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main()
